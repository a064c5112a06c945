import type { EventType } from '#contracts';
import type { Recorded } from './log.js';
import type { RowBatch } from './row-batch.js';

export type Projector<T extends EventType> = (event: Recorded<T>, rows: RowBatch) => void;
export type Projection = { [T in EventType]?: Projector<T> };

/** How events become rows. It must depend on nothing but the events, so that a rebuild gives the same rows. */
export const projection = (projectors: Projection): Projection => projectors;

/** The same handler for every event of an aggregate, to spread into a projection or a reactor. */
export const onEvery = <T extends EventType, Rest extends unknown[], Result>(
  events: { options: readonly { shape: { type: { value: T } } }[] },
  handle: (event: Recorded<NoInfer<T>>, ...rest: Rest) => Result,
): Record<T, typeof handle> =>
  Object.fromEntries(events.options.map(({ shape }) => [shape.type.value, handle])) as Record<T, typeof handle>;
