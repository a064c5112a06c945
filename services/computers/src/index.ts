export { ComputersModule } from './computers.module.js';
export { chooseProvider, stopAllComputers } from './providers/choose.js';
