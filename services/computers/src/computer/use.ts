import { idFrom, isJob, ReleaseComputer, UseComputer, type Turn, type TurnOutcome } from '#contracts';

const MINUTE = 60_000;
/** Time for a runtime to save its session. Nothing more will be asked of it until a daily cap is lifted. */
const WIND_DOWN_MS = 15_000;

/** Its id is the turn's, so that nobody who learns of a turn late can put a released computer back in use. */
export const use = ({ id, computerId, agent }: Turn): UseComputer =>
  new UseComputer(computerId, { turnId: id, jobId: isJob(agent) ? agent.jobId : undefined }, idFrom('use', id));

export function release({ id, computerId, agent }: Turn, endedAt: string, { status }: TurnOutcome): ReleaseComputer {
  // A job that has not ended is parked on a card, which may wait for days.
  const idleMs = status === 'paused' ? WIND_DOWN_MS : (isJob(agent) ? 5 : 30) * MINUTE;
  return new ReleaseComputer(computerId, {
    turnId: id,
    idleUntil: new Date(Date.parse(endedAt) + idleMs).toISOString(),
  });
}
