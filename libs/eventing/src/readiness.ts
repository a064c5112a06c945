import type { ValueProvider } from '@nestjs/common';
import { isDiskLow, LOW_DISK, Settings } from '#platform';
import type { Context } from './context.js';

type Check = (context: Context) => string | undefined | Promise<string | undefined>;

export class Readiness {
  constructor(
    readonly service: string,
    readonly check: Check,
  ) {}
}

/** A further condition for a service to count as ready. The check gives what is missing, or nothing. */
export const readiness = (service: string, check: Check): ValueProvider => ({
  provide: Symbol(`readiness:${service}`),
  useValue: new Readiness(service, check),
});

/** For a service that refuses new work while its disk is low. */
export const diskReadiness = (service: string): ValueProvider =>
  readiness(service, ({ get }) => (isDiskLow(get(Settings)) ? LOW_DISK : undefined));
