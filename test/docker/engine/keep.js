// Keeps an engine up until Ctrl-C, so that runs of the Docker tests can share it and its base image.
import { Settings } from '#platform';
import { startEngine } from './engine.js';

const engine = await startEngine(new Settings({ ADJUTANT_CACHE: process.env.ADJUTANT_CACHE }).cache);
console.log(`export ADJUTANT_TEST_ENGINE=${engine.host}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void engine.stop());
