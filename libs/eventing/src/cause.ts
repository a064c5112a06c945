import { AsyncLocalStorage } from 'node:async_hooks';
import { z } from 'zod';
import { addToEveryLine } from '#platform';

export const Cause = z.object({ causationId: z.string(), correlationId: z.string(), actor: z.string() });
export type Cause = z.infer<typeof Cause>;

const storage = new AsyncLocalStorage<{ cause?: Cause }>();

export const currentCause = (): Cause | undefined => storage.getStore()?.cause;

addToEveryLine(currentCause);

/** Commands sent during `work` record this cause, and take their ids from it. */
export async function causedBy<T>(
  { causationId, actor, correlationId = causationId }: Omit<Cause, 'correlationId'> & { correlationId?: string },
  work: () => Promise<T>,
): Promise<T> {
  const scope: { cause?: Cause } = { cause: { causationId, correlationId, actor } };
  try {
    return await storage.run(scope, work);
  } finally {
    // A listener set up during the work must not inherit the cause: its commands would look like repeats.
    scope.cause = undefined;
  }
}
