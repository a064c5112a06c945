export { ComputersModule } from './computers.module.js';
export { abandonComputers, chooseProvider, stopAllComputers } from './providers/choose.js';
