import type { LaneEvent, TakeSteer, Turn } from '#contracts';

/** As much of a lane as these rules go by. */
interface Lane {
  running?: { turn: Turn };
  waiting: { turn: Turn; steers?: string; paused?: boolean }[];
}

/*
 * A message that may steer is queued like any other, and only offered to the running turn. It leaves the queue when
 * the worker says that the agent has it, so one that comes too late is simply the next turn.
 */

/** The running turn that this one is offered to. It never overtakes a message that is waiting in its conversation. */
export function turnSteeredBy(turn: Turn, { running, waiting }: Lane): string | undefined {
  if (!running) return undefined;
  const { id, conversationId, requester } = running.turn;
  if (turn.conversationId !== conversationId || turn.requester !== requester) return undefined;
  const overtakes = waiting.some(
    (entry) => entry.turn.conversationId === conversationId && entry.turn.messageTs && entry.steers !== id,
  );
  return overtakes ? undefined : id;
}

export const steersOf = ({ waiting }: Lane, turnId: string): Turn[] =>
  waiting.filter(({ steers, paused }) => steers === turnId && !paused).map(({ turn }) => turn);

/** The worker's word may come just after the turn that took the message has ended. */
export function takeSteer({ waiting }: Lane, { turnId, into }: TakeSteer['data']): LaneEvent[] {
  const turn = waiting.find((entry) => entry.turn.id === turnId && entry.steers === into)?.turn;
  return turn ? [{ type: 'lane.turn-steered', data: { turn, into } }] : [];
}
