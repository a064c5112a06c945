import { z } from 'zod';
import { Id, Time } from './ids.js';
import { command, event, Nothing, query } from './message.js';

/** The id of the one switch for all writing to repos. */
export const ALL_REPOS = 'all';

const change = z.object({ by: Id, at: Time });

/** The sender has checked that `by` is an admin. */
export class PauseWriting extends command('writing.pause', change) {}
export class ResumeWriting extends command('writing.resume', change) {}
export const WritingEvent = z.discriminatedUnion('type', [
  event('writing.paused', change),
  event('writing.resumed', change),
]);
export type WritingEvent = z.infer<typeof WritingEvent>;

export const Writing = change.extend({ paused: z.boolean() });
export type Writing = z.infer<typeof Writing>;

/** Who last turned the switch, and which way. Nothing when it was never paused. */
export class ReadWriting extends query('writing.read', Nothing, Writing.optional()) {}
