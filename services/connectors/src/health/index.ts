import { Checker } from './checker.js';
import { healthHandlers } from './health.handlers.js';
import { Prober } from './prober.js';
import { Readings } from './readings.js';
import { checkConnections, Rounds, watchConnections } from './rounds.js';
import { ServiceStore } from './service-store.js';

export const health = [
  ...[Prober, Checker, Readings, Rounds, ServiceStore],
  ...healthHandlers,
  checkConnections,
  watchConnections,
];
