import type { EventType } from '#contracts';
import type { Recorded } from './log.js';
import type { RowBatch } from './row-batch.js';
import type { Texts } from './texts.js';
import type { Transcripts } from './transcripts.js';

/** What events refer to. Any of it may have been purged since. */
export interface Sources {
  texts: Texts;
  transcripts: Transcripts;
}

export type Projector<T extends EventType> = (
  event: Recorded<T>,
  rows: RowBatch,
  sources: Sources,
) => void | Promise<void>;
export type Projection = { [T in EventType]?: Projector<T> };

/**
 * How events become rows. It must depend on nothing but the events and their sources, so that a rebuild gives the same
 * rows. Reading a source holds up the whole read model, so such a projection belongs in one that no turn waits on.
 */
export const projection = (projectors: Projection): Projection => projectors;

/** The same handler for every event of an aggregate, to spread into a projection or a reactor. */
export const onEvery = <T extends EventType, Rest extends unknown[], Result>(
  events: { options: readonly { shape: { type: { value: T } } }[] },
  handle: (event: Recorded<NoInfer<T>>, ...rest: Rest) => Result,
): Record<T, typeof handle> =>
  Object.fromEntries(events.options.map(({ shape }) => [shape.type.value, handle])) as Record<T, typeof handle>;
