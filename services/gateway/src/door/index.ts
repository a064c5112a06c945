import type { Provider } from '@nestjs/common';
import { DriverKeys } from '../screen/driver-keys.js';
import { Screens } from '../screen/screens.js';
import { Door } from './door.js';
import { ModelProxy } from './model/model-proxy.js';
import { OutboundProxy, Resolver } from './outbound/outbound-proxy.js';
import { TurnKeys } from './turn-keys.js';
import { Reports } from './workers/reports.js';
import { pokeComputersOfTurns } from './workers/signals.js';
import { failTurnsOfSilentWorkers, Watchdog } from './workers/watchdog.js';
import { Workers } from './workers/workers.js';

export const doorProviders: Provider[] = [
  Door,
  TurnKeys,
  DriverKeys,
  Screens,
  ModelProxy,
  OutboundProxy,
  Resolver,
  Workers,
  Reports,
  Watchdog,
  pokeComputersOfTurns,
  failTurnsOfSilentWorkers,
];
