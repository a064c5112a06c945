import { HoldComputer, idFrom, RECENT_USE } from '#contracts';
import { reactor } from '#eventing';
import { Settings } from '#platform';

export const secondsAfter = (time: string, seconds: number): string =>
  new Date(Date.parse(time) + seconds * 1000).toISOString();

/** A command that never ends, such as a server, must not keep a computer on for good. */
export const holdComputersForCommands = reactor('hold-computers-for-commands', {
  'background.started': ({ streamId: holder, data: { turn, startedAt } }, { get }) => [
    new HoldComputer(turn.computerId, { holder, until: secondsAfter(startedAt, get(Settings).backgroundSeconds) }),
  ],
  'background.ended': ({ streamId: holder, time, data: { turn } }, { get }) => [
    new HoldComputer(turn.computerId, { holder: RECENT_USE, until: secondsAfter(time, get(Settings).idleSeconds) }),
    new HoldComputer(turn.computerId, { holder, until: time }, idFrom('let-go', holder)),
  ],
});
