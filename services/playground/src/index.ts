export { playgroundEnvironment, type PlaygroundEnvironment } from './environment.js';
export { playgroundSeed, type PlaygroundSeed } from './seed.js';
export { startPlayground, type Playground } from './server.js';
