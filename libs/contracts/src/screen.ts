import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

/** One person's one open stream. A second tab is another viewer. */
export const Viewer = z.object({ viewerId: Id, personId: Id });
export type Viewer = z.infer<typeof Viewer>;

export const Driver = Viewer.extend({ since: Time });
export type Driver = z.infer<typeof Driver>;

/** `gone`: the tab closed or the connection died, so nobody said that they were done. */
const handingBack = z.object({ viewerId: Id, how: z.enum(['pressed', 'gone']) });
const handedBack = handingBack.extend({ personId: Id });

/** The stream's id is the computer's. Only the gateway that relays this viewer's screen sends it. */
export class TakeControl extends command('screen.take-control', Driver) {}
/** Changes nothing unless this viewer drives. */
export class HandBack extends command('screen.hand-back', handingBack) {}

export const ScreenEvent = z.discriminatedUnion('type', [
  event('screen.taken', Driver),
  event('screen.handed-back', handedBack),
]);
export type ScreenEvent = z.infer<typeof ScreenEvent>;

const onComputer = z.object({ computerId: Id });

export const Screen = z.object({
  power: z.enum(['asleep', 'waking', 'awake']),
  /** False for a deleted bot's computer, and for a job's before the job starts and after it ends. */
  canWake: z.boolean(),
  driver: Driver.optional(),
});
export type Screen = z.infer<typeof Screen>;

export class FindScreen extends query('screen.find', onComputer, Screen) {}
/** Refused (`cannot-wake`) unless `canWake`. */
export class WakeScreen extends action('screen.wake', onComputer, Nothing) {}

export const TakeOverRequest = z.object({ id: Id, requester: Id, reason: TextRef });
/** The open cards on which agents ask for a take-over of this computer, oldest first. */
export class ListTakeOverRequests extends query('approval.take-overs', onComputer, z.array(TakeOverRequest)) {}

/** What a page shows around the screen. A request's reason is the agent's own words. */
export type ScreenState = Screen & { takeOver?: { id: string; requester: string; reason: string } };

/** The web service and the gateway find each other on these, over core NATS. */
export const screenSubjects = {
  /** The gateway that holds the computer's line has its worker dial for a viewer. */
  ask: (computerId: string): string => `screen.${computerId}.ask`,
  /** The gateway that the worker dialled names a pipe, and is told who the viewer is. It is answered once. */
  claim: (computerId: string, viewerId: string): string => `screen.${computerId}.${viewerId}.claim`,
  /** That gateway listens here for as long as the viewer is there. */
  viewer: (computerId: string, viewerId: string): string => `screen.${computerId}.${viewerId}.viewer`,
};

export const AskAnswer = z.enum(['dialling', 'too-old']);

export const ViewerOrder = z.discriminatedUnion('type', [
  z.object({ type: z.literal('probe') }),
  z.object({ type: z.enum(['take-control', 'hand-back']), personId: Id }),
]);
export type ViewerOrder = z.infer<typeof ViewerOrder>;

export const ViewerAnswer = z.object({
  driving: z.boolean(),
  refusal: z.object({ code: z.string(), message: z.string() }).optional(),
});
export type ViewerAnswer = z.infer<typeof ViewerAnswer>;
