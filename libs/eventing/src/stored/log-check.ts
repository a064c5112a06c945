import { messageOf } from '#platform';
import { aggregateOfSubject, aggregateOfType, readCommit, type Commit, type LogMessage } from '../log.js';
import { LOST } from './copy-format.js';

const missing = (from: number, to: number): string[] =>
  from > to ? [] : [from === to ? `Message ${from} is missing` : `Messages ${from} to ${to} are missing`];

/** Is shown the log in order, and says what is wrong with each message. */
export class LogCheck {
  private readonly versions = new Map<string, number>();
  private sequence = 0;

  get aggregates(): number {
    return this.versions.size;
  }

  read(message: LogMessage): string[] {
    if (message.subject === LOST) return [];
    const gap = missing(this.sequence + 1, message.seq - 1);
    this.sequence = message.seq;
    const version = (this.versions.get(message.subject) ?? 0) + 1;
    this.versions.set(message.subject, version);
    try {
      return [...gap, ...this.faultsOf(message, readCommit(message), version)];
    } catch (error) {
      return [...gap, messageOf(error)];
    }
  }

  end(last: number): string[] {
    return missing(this.sequence + 1, last);
  }

  private faultsOf({ subject, seq }: LogMessage, { version, events }: Commit, due: number): string[] {
    this.versions.set(subject, version);
    const strays = events.filter(({ type }) => aggregateOfType(type) !== aggregateOfSubject(subject));
    return [
      ...(version === due ? [] : [`Message ${seq} of ${subject} has version ${version}, where ${due} was due`]),
      ...strays.map(({ type }) => `Message ${seq} of ${subject} holds ${type}, which is another aggregate's`),
    ];
  }
}
