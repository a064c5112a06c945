import { FindTask, idFrom, laneOf, ListSteers, TakeJobSteer, TakeSteer, type Message, type Turn } from '#contracts';
import type { Context } from '#eventing';

type Offered = Pick<Turn, 'id' | 'agent' | 'prompt'>;

/** The messages that wait to join a running turn, in order. An engineer's are on its task, and others' in their lane. */
export async function steersFor(turn: Turn, send: Context['send']): Promise<Offered[]> {
  const { agent } = turn;
  if (agent.kind !== 'engineer') return send(new ListSteers({ laneId: laneOf(turn), turnId: turn.id }));
  const job = (await send(new FindTask({ id: agent.taskId })))?.jobs.find(({ jobId }) => jobId === agent.jobId);
  return (job?.steers ?? []).map(({ id, words }) => ({ id, agent, prompt: words }));
}

export const takeSteer = (turn: Turn, id: string): Message =>
  turn.agent.kind === 'engineer'
    ? new TakeJobSteer(turn.agent.taskId, { jobId: turn.agent.jobId, id }, idFrom('steer', id))
    : new TakeSteer(laneOf(turn), { turnId: id, into: turn.id }, idFrom('steer', id));
