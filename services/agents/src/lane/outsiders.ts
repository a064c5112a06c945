import {
  ClaimTurn,
  endTurn,
  IsOutsider,
  ListWorkspaceProjects,
  NO_LONGER_A_MEMBER,
  projectLane,
  type Turn,
} from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { lane } from './lane.js';

const STOPPED = { status: 'stopped', reason: NO_LONGER_A_MEMBER } as const;

const isOutsiders = async ({ agent, requester: personId }: Turn, { send }: Context): Promise<boolean> =>
  agent.kind !== 'bot' && send(new IsOutsider({ projectId: agent.projectId, personId }));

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

  'lane.turn-queued': async ({ data: { turn } }, context) =>
    turn.agent.kind === 'coordinator' && (await isOutsiders(turn, context)) ? [endTurn(turn, STOPPED)] : [],
});

/** No turn gets a key without a claim, so this catches one that outruns the reactors. */
export const claimTurn = handler(ClaimTurn, async (claim, context) => {
  const { store } = context;
  const turn = (await store.load(lane, claim.streamId))?.running?.turn;
  if (turn && (await isOutsiders(turn, context))) await store.run(lane, endTurn(turn, STOPPED));
  return store.run(lane, claim);
});
