import { EndGrant, isClosed, ListCardsUnderGrant, WithdrawApproval } from '#contracts';
import type { GrantEnd, StandingGrant } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { GRANT_ENDED, lapseOf } from './rules.js';
import { grantsOfTask, grantsOfWorkspace, standingOf } from './standing.js';

const ending = (grants: StandingGrant[], why: GrantEnd['why']): EndGrant[] =>
  grants.map(({ id }) => new EndGrant(id, { why }));

async function endLapsed(grants: StandingGrant[], context: Context): Promise<EndGrant[]> {
  const orders = grants.map(async (grant) => {
    const why = lapseOf(grant, await standingOf(grant.taskId, context));
    return why ? ending([grant], why) : [];
  });
  return (await Promise.all(orders)).flat();
}

const ofTask = async ({ streamId }: Recorded, context: Context): Promise<EndGrant[]> =>
  endLapsed(await grantsOfTask(streamId, context), context);

/**
 * Each use of a grant asks whether it holds. Recording its end updates its card, and keeps it from coming back when
 * its task reopens, its giver rejoins or grants are turned on again.
 */
export const endLapsedGrants = reactor('end-lapsed-grants', {
  'task.status-changed': async ({ streamId, data }, context) =>
    isClosed(data.status) ? ending(await grantsOfTask(streamId, context), 'task-closed') : [],
  'task.project-deleted': ofTask,
  'task.orphaned': ofTask,
  'task.taken-over': ofTask,
  // Not by how the task stands now, since it may already have been handed back.
  'task.reassigned': async ({ streamId }, context) => ending(await grantsOfTask(streamId, context), 'changed-hands'),

  'workspace.grants-switched': async ({ streamId, data }, context) =>
    data.on ? [] : ending(await grantsOfWorkspace(streamId, context), 'turned-off'),
  'workspace.member-removed': async ({ streamId, data }, context) => {
    const grants = await grantsOfWorkspace(streamId, context);
    return ending(
      grants.filter(({ by, approver }) => [by, approver].includes(data.personId)),
      'member-left',
    );
  },
  'workspace.deputy-removed': async ({ streamId, data }, context) => {
    const grants = await grantsOfWorkspace(streamId, context);
    return ending(
      grants.filter(({ by, approver }) => by !== approver && by === data.personId),
      'deputy-removed',
    );
  },

  // It may have been given just as one of those happened.
  'approval.answered': ({ streamId: id, data: { grant } }, context) =>
    endLapsed(grant ? [{ id, ...grant }] : [], context),
  // Only those that a pause holds can still be withdrawn.
  'approval.grant-ended': async ({ streamId: id }, { send }) =>
    (await send(new ListCardsUnderGrant({ id }))).map((card) => new WithdrawApproval(card, { reason: GRANT_ENDED })),
});
