import { idFrom, isJob, ReleaseComputer, UseComputer, type Turn } from '#contracts';
import type { Recorded } from '#eventing';
import { secondsAfter } from './idle.js';

/** A job that has not ended is parked on a card, which may wait for days. */
const PARKED_JOB_SECONDS = 300;
/** Time for a runtime to save its session. Nothing more will be asked of it until a daily cap is lifted. */
const WIND_DOWN_SECONDS = 15;

/** Its id is the turn's, so that nobody who learns of a turn late can put a released computer back in use. */
export const use = ({ id, computerId, agent }: Turn): UseComputer =>
  new UseComputer(computerId, { turnId: id, jobId: isJob(agent) ? agent.jobId : undefined }, idFrom('use', id));

export function release(
  { data: { turn, outcome }, time }: Recorded<'lane.turn-ended'>,
  idleSeconds: number,
): ReleaseComputer {
  const unused = isJob(turn.agent) ? PARKED_JOB_SECONDS : idleSeconds;
  const idleUntil = secondsAfter(time, outcome.status === 'paused' ? WIND_DOWN_SECONDS : unused);
  return new ReleaseComputer(turn.computerId, { turnId: turn.id, idleUntil });
}
