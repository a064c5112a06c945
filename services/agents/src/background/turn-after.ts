import type { Turn } from '#contracts';

/**
 * The turn that tells an agent of a command's end. The message, its files and any grant do not carry over. The routine
 * does, since nobody watches this turn either, but as a run of its own, whose end is not that of the run before.
 */
export function turnAfter(began: Turn, id: string, prompt: string): Turn {
  const { conversationId, agent, computerId, requester, audience, routine } = began;
  const turn = { id, conversationId, agent, computerId, requester, audience, prompt };
  return routine ? { ...turn, routine: { ...routine, runId: id } } : turn;
}
