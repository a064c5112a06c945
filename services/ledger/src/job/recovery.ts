import type { Turn, TurnOutcome } from '#contracts';
import { SetupSteps, type Context } from '#eventing';

/** Marks a lost turn as unstarted when its set-up was not through. */
export async function withSetupKnown(turn: Turn, outcome: TurnOutcome, { get }: Context): Promise<TurnOutcome> {
  if (!outcome.lost || turn.agent.kind !== 'engineer' || turn.agent.resumed) return outcome;
  const steps = (await get(SetupSteps).ofTurn(turn)).filter(({ source }) => source === 'worker');
  return { ...outcome, unstarted: !steps.length || steps.some(({ state }) => state !== 'passed') };
}
