import {
  Refusal,
  DismissComputer,
  HoldComputer,
  RecordComputerDeath,
  RecordComputerRemoval,
  RecordComputerStart,
  RecordComputerStartFailure,
  RecordComputerStop,
  ReleaseComputer,
  RestartComputer,
  RetireComputer,
  StopComputer,
  StopIdleComputer,
  StopOutdatedComputer,
  StopStrayComputer,
  UseComputer,
  WakeComputer,
  type ComputerEvent,
} from '#contracts';
import type { Decider } from '#eventing';
import { evolve, isAtWork, isOff, isOn, NEW_COMPUTER, stopsAt, type Computer } from './computer.state.js';

export const computerCommands = [
  ...[UseComputer, ReleaseComputer, DismissComputer, HoldComputer, WakeComputer, RetireComputer],
  ...[StopComputer, StopIdleComputer, StopOutdatedComputer, StopStrayComputer, RestartComputer],
  ...[RecordComputerStart, RecordComputerStartFailure, RecordComputerStop, RecordComputerDeath, RecordComputerRemoval],
];
type ComputerCommand = InstanceType<(typeof computerCommands)[number]>;

const MAX_RESTARTS = 3;

const START: ComputerEvent = { type: 'computer.start-wanted', data: {} };
const stop = (reason: string, forced = false): ComputerEvent => ({
  type: 'computer.stop-wanted',
  data: { reason, forced },
});

function decide(state: Computer = NEW_COMPUTER, { type, data }: ComputerCommand): ComputerEvent[] {
  const { status, turnIds } = state;
  switch (type) {
    case 'computer.use': {
      if (state.retired || turnIds.includes(data.turnId)) return [];
      const mustStart = status === 'stopping' ? !state.forced : !isOn(state);
      return [{ type: 'computer.used', data }, ...(mustStart ? [START] : [])];
    }
    case 'computer.release':
      return turnIds.includes(data.turnId) ? thenLeave(state, { type: 'computer.released', data }) : [];
    case 'computer.dismiss':
      return thenLeave(state, { type: 'computer.dismissed', data });
    case 'computer.wake':
      // A turn keeps its computer on, and sets when it idles out.
      if (state.retired || turnIds.length) return [];
      return [{ type: 'computer.woken', data }, ...(isOn(state) ? [] : [START])];
    case 'computer.retire':
      return retire(state, data);
    case 'computer.stop':
      return isOn(state) || (status === 'stopping' && !state.forced) ? [stop(data.reason, true)] : [];
    case 'computer.hold':
      return isOn(state) ? [{ type: 'computer.held', data }] : [];
    case 'computer.stop-idle':
      return isOn(state) && (stopsAt(state)?.getTime() ?? Infinity) <= Date.parse(data.now)
        ? [stop('The computer was stopped for being idle.')]
        : [];
    case 'computer.stop-outdated':
      if (!isOn(state)) return [];
      if (isAtWork(state, data.now)) throw new Refusal('in-use', 'The computer is in use.');
      return [stop('The computer was stopped to move it to a new image.')];
    case 'computer.stop-stray':
      return isOff(state) ? [stop('The computer was not meant to be running.', true)] : [];
    case 'computer.restart':
      if (state.retired || status !== 'stopped' || !turnIds.length) return [];
      if (state.startsSinceUse > MAX_RESTARTS) {
        throw new Refusal('keeps-stopping', 'The computer keeps stopping before it can take the turn.');
      }
      return [START];
    case 'computer.record-start':
      return status === 'starting' ? [{ type: 'computer.started', data }] : [];
    case 'computer.record-start-failure':
      return status === 'starting' ? [{ type: 'computer.start-failed', data }] : [];
    case 'computer.record-stop':
      return status === 'stopping' ? [{ type: 'computer.stopped', data: { reason: state.stopReason } }] : [];
    case 'computer.record-death':
      return status === 'running' && data.boot === state.boot
        ? [{ type: 'computer.stopped', data: { reason: data.reason } }]
        : [];
    case 'computer.record-removal':
      return status === 'removing' ? [{ type: 'computer.removed', data }] : [];
  }
}

function retire(state: Computer, data: RetireComputer['data']): ComputerEvent[] {
  const retired: ComputerEvent = { type: 'computer.retired', data };
  // Even one that has never started may have been handed a disk.
  if (!data.keepDisk) return [retired, { type: 'computer.removal-wanted', data: {} }];
  if (state.retired) return [];
  return isOn(state) ? [retired, stop('The computer is no longer needed.', true)] : [retired];
}

/** A job's end and its last turn's end come in either order. Whichever is later lets the computer go. */
function thenLeave(before: Computer, event: ComputerEvent): ComputerEvent[] {
  const state = evolve(before, event);
  if (state.turnIds.length || !state.lastJobId) return [event];
  if (state.jobsWithoutDisk.includes(state.lastJobId)) {
    const gone = state.status === 'removing' || state.status === 'removed';
    return gone ? [event] : [event, { type: 'computer.removal-wanted', data: {} }];
  }
  return state.endedJobs.includes(state.lastJobId) && isOn(state)
    ? [event, stop('The computer was stopped because its last job had ended.')]
    : [event];
}

export const computer: Decider<Computer, ComputerCommand, ComputerEvent> = {
  name: 'computer',
  snapshotShape: 3,
  decide,
  evolve,
};
