import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { command, event, query } from './message.js';
import { Turn } from './turn.js';

/** A shell command that may outlive `turn`, which began it. `text` names its command line. */
const start = z.object({ turn: Turn, workerRun: Id, text: TextRef, startedAt: Time });

const ending = z.object({
  /** `heard`: it ended within its own turn, where the runtime told the agent. `lost`: its computer went away. */
  how: z.enum(['exited', 'heard', 'stopped', 'lost']),
  /** What the agent is told of an exit. */
  report: TextRef.optional(),
});

export class RecordBackgroundStart extends command('background.record-start', start) {}
/** The first ending counts. A worker kills a command that has ended here and still runs there. */
export class EndBackgroundCommand extends command('background.end', ending) {}

export const BackgroundEvent = z.discriminatedUnion('type', [
  event('background.started', start),
  event('background.ended', start.extend(ending.shape)),
]);
export type BackgroundEvent = z.infer<typeof BackgroundEvent>;

export const BackgroundCommand = start.extend({ id: Id });
export type BackgroundCommand = z.infer<typeof BackgroundCommand>;

/** Those that still run, oldest first. */
export class ListBackgroundCommands extends query(
  'background.list',
  z.object({ computerId: Id }),
  z.array(BackgroundCommand),
) {}
