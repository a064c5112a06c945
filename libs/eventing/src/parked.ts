import { z } from 'zod';
import type { Bucket, Buckets } from './buckets.js';

export const ParkedEvent = z.object({
  reactor: z.string(),
  subject: z.string(),
  sequence: z.number(),
  reason: z.string(),
});
export type ParkedEvent = z.infer<typeof ParkedEvent>;

export const parkedEvents = (buckets: Buckets): Bucket<ParkedEvent> => buckets.open('parked', ParkedEvent);

export const keyOf = ({ reactor, sequence }: ParkedEvent): string => `${reactor}.${sequence}`;

export const retrySubjectOf = (reactor: string): string => `retry.${reactor}`;

export const inLogOrder = (parked: ParkedEvent[]): ParkedEvent[] => parked.toSorted((a, b) => a.sequence - b.sequence);
