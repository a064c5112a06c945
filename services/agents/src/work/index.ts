import type { Provider } from '@nestjs/common';
import { FindWork } from '#contracts';
import { handler } from '#eventing';
import { findWork } from './find-work.js';
import { carryOutStops, stopWork } from './stop-work.js';

export const workProviders: Provider[] = [
  handler(FindWork, ({ data }, context) => findWork(data, context)),
  stopWork,
  carryOutStops,
];
