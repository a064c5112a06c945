export { ComputersModule } from './computers.module.js';
export { HomeVolumes } from './providers/docker/home-volumes.js';
export { giveHomesToAgents } from './providers/sandbox/disk.js';
export { abandonComputers, chooseProvider, stopAllComputers } from './providers/choose.js';
