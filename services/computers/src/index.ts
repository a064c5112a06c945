export { ComputersModule } from './computers.module.js';
export { stopAllComputers } from './providers/choose.js';
