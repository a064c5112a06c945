import { z } from 'zod';
import { AnyEvent, type EventType } from '#contracts';
import { Cause } from './cause.js';
import { EVENTS } from './connection.js';

/** One stored message: everything that one command did to one aggregate. */
const Commit = Cause.extend({
  version: z.number(),
  commandId: z.string(),
  time: z.string(),
  events: z.array(AnyEvent),
});
export type Commit = z.infer<typeof Commit>;

export interface LogMessage {
  subject: string;
  seq: number;
  data: Uint8Array;
}

export type Recorded<T extends EventType = EventType> = Extract<AnyEvent, { type: T }> & {
  id: string;
  streamId: string;
  sequence: number;
  time: string;
  actor: string;
  causationId: string;
  correlationId: string;
};

export class DamagedLog extends Error {}

export const subjectOf = (aggregate: string, streamId: string): string => `${EVENTS}.${aggregate}.${streamId}`;

/** An event's type and its subject both name the aggregate. */
export const aggregateOfType = (type: string): string => type.slice(0, type.indexOf('.'));
export const aggregateOfSubject = (subject: string): string => subject.split('.')[1] ?? '';

export function readCommit({ subject, seq, data }: LogMessage): Commit {
  try {
    return Commit.parse(JSON.parse(Buffer.from(data.buffer, data.byteOffset, data.length).toString()));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    throw new DamagedLog(`Message ${seq} of ${subject} cannot be read: ${reason.replace(/\s+/g, ' ')}`);
  }
}

export function readEvents(message: LogMessage): Recorded[] {
  const { events, time, actor, causationId, correlationId } = readCommit(message);
  const streamId = message.subject.split('.')[2] ?? '';
  const recorded = { streamId, sequence: message.seq, time, actor, causationId, correlationId };
  return events.map((event, index) => Object.assign(event, { id: `event-${message.seq}-${index}` }, recorded));
}
