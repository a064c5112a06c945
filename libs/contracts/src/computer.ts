import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

const why = z.object({ reason: z.string().min(1).max(1500) });
const use = z.object({ turnId: Id, jobId: Id.optional() });
/** `idleUntil` is when the computer stops if nothing uses it again. */
const release = z.object({ turnId: Id, idleUntil: Time });
const waking = release.pick({ idleUntil: true });
const holding = z.object({ holder: Id, until: Time });
const retirement = z.object({ keepDisk: z.boolean() });
const dismissal = z.object({ jobIds: z.array(Id).min(1), keepDisk: z.boolean() });

/** The id of the running computer that was given this credential. */
export class IdentifyComputer extends query('computer.identify', z.object({ credential: z.string() }), Id.optional()) {}

/**
 * Stops a computer even while it is in use. Turns that its worker had claimed fail with `reason`, a sentence for
 * people. The others get a fresh start.
 */
export class StopComputer extends command('computer.stop', why) {}

/** Switches a computer on with no turn. */
export class WakeComputer extends command('computer.wake', waking) {}
/** Switches a computer off for good. A disk that was kept can be removed by retiring it again. */
export class RetireComputer extends command('computer.retire', retirement) {}
/** Retires one computer, and makes its disk that of another, which has never started. */
export class HandOverDisk extends action('computer.hand-over-disk', z.object({ from: Id, to: Id }), Nothing) {}

/** Keeps a computer that is on from idling out before `until`. A holder's latest word counts, sooner or later. */
export class HoldComputer extends command('computer.hold', holding) {}
/** The holder that only starts the idle time afresh. It does not count as work. */
export const RECENT_USE = 'recent-use';

export class UseComputer extends command('computer.use', use) {}
export class ReleaseComputer extends command('computer.release', release) {}
/** These jobs need the computer no more. It goes once their turns have ended, unless another job has used it since. */
export class DismissComputer extends command('computer.dismiss', dismissal) {}
export class StopIdleComputer extends command('computer.stop-idle', z.object({ now: Time })) {}
/** So that it next starts from a new image. Refused (`in-use`) while a turn or a holder needs it. */
export class StopOutdatedComputer extends command('computer.stop-outdated', z.object({ now: Time })) {}
/** For a computer that runs although the log says it does not. */
export class StopStrayComputer extends command('computer.stop-stray', Nothing) {}
/** For turns that still wait on a stopped computer. Refused (`keeps-stopping`) after a few tries. */
export class RestartComputer extends command('computer.restart', Nothing) {}

export class RecordComputerStart extends command('computer.record-start', Nothing) {}
export class RecordComputerStartFailure extends command('computer.record-start-failure', why) {}
export class RecordComputerStop extends command('computer.record-stop', Nothing) {}
/** `boot` counts its starts, so that late news of one death cannot touch a later start. */
export class RecordComputerDeath extends command('computer.record-death', why.extend({ boot: z.number().int() })) {}
export class RecordComputerRemoval extends command('computer.record-removal', Nothing) {}

export const ComputerEvent = z.discriminatedUnion('type', [
  event('computer.used', use),
  event('computer.released', release),
  event('computer.dismissed', dismissal),
  event('computer.held', holding),
  event('computer.woken', waking),
  event('computer.retired', retirement),
  event('computer.start-wanted', Nothing),
  event('computer.started', Nothing),
  event('computer.start-failed', why),
  /** A new turn calls off a stop that is not forced. */
  event('computer.stop-wanted', why.extend({ forced: z.boolean() })),
  event('computer.stopped', why),
  event('computer.removal-wanted', Nothing),
  event('computer.removed', Nothing),
]);
export type ComputerEvent = z.infer<typeof ComputerEvent>;
