import type { OrderStop, Stop, StopEvent, Work } from '#contracts';
import type { Decider } from '#eventing';

/** The state is the running turn that the latest stop cut off, whose calls may still be on their way. */
export const stop: Decider<{ runningId?: string }, OrderStop, StopEvent> = {
  name: 'stop',
  decide: (_state, { data }) => [{ type: 'stop.ordered', data }],
  evolve: (state, { data }) => ({ runningId: data.runningId ?? state?.runningId }),
};

/** One for each conversation that has any of this work. */
export function stopsFor({ turns, cards, commands }: Work): Stop[] {
  const conversations = new Map([...commands, ...cards, ...turns].map(({ turn }) => [turn.conversationId, turn]));
  return [...conversations].map(([conversationId, turn]) => {
    const isHere = (item: { turn: Stop['turn'] }): boolean => item.turn.conversationId === conversationId;
    const here = turns.filter(isHere);
    return {
      turn,
      runningId: here.find(({ state }) => state === 'running')?.turn.id,
      waitingIds: here.filter(({ state }) => state !== 'running').map((waiting) => waiting.turn.id),
      cardIds: cards.filter(isHere).map(({ id }) => id),
      commandIds: commands.filter(isHere).map(({ id }) => id),
    };
  });
}

/** What the agent reads in front of its next message. */
export const newsOf = ({ runningId, waitingIds, cardIds, commandIds }: Stop): string =>
  [
    'Before this message, the person told you to stop.',
    runningId && 'Your turn was cut off, so a step may be half done.',
    waitingIds.length && 'What was waiting for you was dropped.',
    cardIds.length && 'Your open cards were withdrawn: nothing that they asked for was approved, answered or done.',
    commandIds.length && 'Your background commands were killed.',
    'Do not take that work up again unless you are asked to.',
  ]
    .filter(Boolean)
    .join(' ');
