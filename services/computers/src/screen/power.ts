import { botComputer, type Screen } from '#contracts';
import type { Computer } from '../computer/computer.state.js';

function canWake(computerId: string, state: Computer | undefined): boolean {
  // Any other computer is made by its first turn.
  if (!state) return computerId.startsWith(botComputer(''));
  const { retired, status, lastJobId = '', endedJobs, jobsWithoutDisk } = state;
  const jobIsOver = [...endedJobs, ...jobsWithoutDisk].includes(lastJobId);
  return !retired && !jobIsOver && status !== 'removing' && status !== 'removed';
}

export function powerOf(computerId: string, state: Computer | undefined): Omit<Screen, 'driver'> {
  const power = state?.status === 'running' ? 'awake' : state?.status === 'starting' ? 'waking' : 'asleep';
  return { power, canWake: canWake(computerId, state) };
}
