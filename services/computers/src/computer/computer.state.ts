import { RECENT_USE, type ComputerEvent } from '#contracts';

export interface Computer {
  status: 'starting' | 'running' | 'stopping' | 'stopped' | 'removing' | 'removed';
  /** How often it has started. */
  boot: number;
  turnIds: string[];
  /** Set while no turn uses it. */
  idleUntil?: string;
  /** Until when each holder wants it awake. */
  holds?: Record<string, string>;
  /** The starts wanted since a turn last came, which bounds the restarts of a worker that keeps dying. */
  startsSinceUse: number;
  /** What a turn is told when the latest stop cuts it off. */
  stopReason: string;
  forced: boolean;
  /** It never starts again. */
  retired?: boolean;
  lastJobId?: string;
  endedJobs: string[];
  jobsWithoutDisk: string[];
}

export const DIED = 'The computer stopped unexpectedly.';

export const NEW_COMPUTER: Computer = {
  status: 'removed',
  boot: 0,
  turnIds: [],
  startsSinceUse: 0,
  stopReason: DIED,
  forced: false,
  endedJobs: [],
  jobsWithoutDisk: [],
};

export const isOn = ({ status }: Computer): boolean => status === 'starting' || status === 'running';
export const isOff = ({ status }: Computer): boolean => status === 'stopped' || status === 'removed';

/** When it is due to stop. Never, while a turn uses it. */
export function stopsAt({ idleUntil, holds = {} }: Computer): Date | undefined {
  return idleUntil ? new Date(Math.max(...[idleUntil, ...Object.values(holds)].map(Date.parse))) : undefined;
}

export const isAtWork = ({ turnIds, holds = {} }: Computer, now: string): boolean =>
  turnIds.length > 0 ||
  Object.entries(holds).some(([holder, until]) => holder !== RECENT_USE && Date.parse(until) > Date.parse(now));

const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])];

export function evolve(state: Computer | undefined = NEW_COMPUTER, { type, data }: ComputerEvent): Computer {
  switch (type) {
    case 'computer.used': {
      const turnIds = [...state.turnIds, data.turnId];
      return { ...state, turnIds, lastJobId: data.jobId, idleUntil: undefined, startsSinceUse: 0 };
    }
    case 'computer.released': {
      const turnIds = state.turnIds.filter((id) => id !== data.turnId);
      return { ...state, turnIds, idleUntil: turnIds.length ? undefined : data.idleUntil };
    }
    case 'computer.dismissed':
      return data.keepDisk
        ? { ...state, endedJobs: union(state.endedJobs, data.jobIds) }
        : { ...state, jobsWithoutDisk: union(state.jobsWithoutDisk, data.jobIds) };
    case 'computer.held':
      return { ...state, holds: { ...state.holds, [data.holder]: data.until } };
    case 'computer.woken':
      return { ...state, idleUntil: data.idleUntil, startsSinceUse: 0 };
    case 'computer.retired':
      return { ...state, retired: true };
    case 'computer.start-wanted':
      return { ...state, status: 'starting', startsSinceUse: state.startsSinceUse + 1 };
    case 'computer.started':
      return { ...state, status: 'running', boot: state.boot + 1 };
    case 'computer.stop-wanted':
      return { ...state, status: 'stopping', stopReason: data.reason, forced: data.forced };
    case 'computer.start-failed':
    case 'computer.stopped':
      return { ...state, status: 'stopped', stopReason: data.reason, holds: undefined };
    case 'computer.removal-wanted':
      return { ...state, status: 'removing' };
    case 'computer.removed':
      return { ...state, status: 'removed' };
  }
}
