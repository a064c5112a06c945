import {
  ClaimTurn,
  endTurn,
  FindDeletedProject,
  IsOutsider,
  ListWorkspaceProjects,
  NO_LONGER_A_MEMBER,
  projectLane,
  type Turn,
  type TurnOutcome,
} from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { ENDED_WITH_PROJECT } from '../project/project.reactors.js';
import { endingOfStep } from './closed-tasks.js';
import { lane } from './lane.js';

const STOPPED = { status: 'stopped', reason: NO_LONGER_A_MEMBER } as const;

/** How a turn ends when its requester has no part in its project. */
async function endingFor({ agent, requester: personId }: Turn, { send }: Context): Promise<TurnOutcome | undefined> {
  if (agent.kind === 'bot' || !(await send(new IsOutsider({ projectId: agent.projectId, personId })))) return undefined;
  return (await send(new FindDeletedProject({ id: agent.projectId }))) ? ENDED_WITH_PROJECT : STOPPED;
}

/** Jobs are the ledger's to stop. */
export const endTurnsOfRemovedMembers = reactor('end-turns-of-removed-members', {
  'workspace.member-removed': async ({ streamId: workspaceId, data: { personId } }, { send, store }) => {
    const theirs: Turn[] = [];
    for (const { id: projectId } of await send(new ListWorkspaceProjects({ workspaceId }))) {
      const { running, waiting = [] } = (await store.load(lane, projectLane(projectId))) ?? {};
      if (!(await send(new IsOutsider({ projectId, personId })))) break;
      // The running one goes last, since its end lets the next start.
      const turns = [...waiting, ...(running ? [running] : [])].map(({ turn }) => turn);
      theirs.push(...turns.filter(({ requester }) => requester === personId));
    }
    return theirs.map((turn) => endTurn(turn, STOPPED));
  },

  'lane.turn-queued': async ({ data: { turn } }, context) => {
    const ending = turn.agent.kind === 'coordinator' && (await endingFor(turn, context));
    return ending ? [endTurn(turn, ending)] : [];
  },
});

/** No turn gets a key without a claim, so this catches one that outruns the reactors. */
export const claimTurn = handler(ClaimTurn, async (claim, context) => {
  const { store } = context;
  const running = (await store.load(lane, claim.streamId))?.running;
  const turn = running?.turn;
  // A worker claims again after a restart of the services, and by then its own turn may have closed the task.
  const unrun = turn && !running.workerRun;
  const ending = turn && ((await endingFor(turn, context)) ?? (unrun && (await endingOfStep(turn, context))));
  if (ending) await store.run(lane, endTurn(turn, ending));
  return store.run(lane, claim);
});
