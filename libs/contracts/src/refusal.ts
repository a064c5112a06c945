import type { z } from 'zod';
import { isTooDeep, TOO_DEEP } from './nesting.js';

/** A rule said no. Trying again will not help, and the message is fit to show to a person or a model. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** An outside service has asked to be left alone for a while. A reaction that meets this waits, and is not parked. */
export class Postponed extends Error {
  constructor(
    message: string,
    readonly until: Date,
  ) {
    super(message);
  }
}

export function parseOrRefuse<S extends z.ZodType>(schema: S, value: unknown, what: string): z.output<S> {
  if (isTooDeep(value)) throw new Refusal('invalid', `Invalid ${what}. ${TOO_DEEP}`);
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new Refusal('invalid', `Invalid ${what}. ${problems.slice(0, 5).join('; ')}`);
}
