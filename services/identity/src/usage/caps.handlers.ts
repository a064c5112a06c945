import { randomUUID } from 'node:crypto';
import { CheckCaps, FindProject, ListReachedCaps, ListWorkspaces, NoteCapReached, RaiseCap } from '#contracts';
import { Refusal, SetCaps, tokensIn, type WorkspaceView } from '#contracts';
import { handler, type Context } from '#eventing';
import { Settings } from '#platform';
import { workspace as workspaces } from '../workspace/workspace.js';
import { caps, limitOf, NO_CAPS, reachesOn } from './caps.js';
import { dayOf } from './day.js';
import { countedBy, onDays, totalOf } from './totals.js';
import { CappedRow, UsageRows } from './usage.rows.js';

export const today = ({ get }: Context): string => dayOf(new Date(), get(Settings).timeZone);

async function usedOf(cap: { workspaceId: string; personId?: string; day: string }, { get }: Context): Promise<number> {
  return tokensIn(await totalOf(await get(UsageRows).current(), onDays(cap.day, countedBy(cap))));
}

async function refuseUnlessOwner(workspaceId: string, personId: string, { send }: Context): Promise<void> {
  const theirs = await send(new ListWorkspaces({ personId }));
  if (theirs.some(({ id, owner }) => id === workspaceId && owner === personId)) return;
  throw new Refusal('not-the-owner', "Only a workspace's owner can change its caps.");
}

async function cappedWorkspacesOf(
  { personId, projectId }: CheckCaps['data'],
  { get, send }: Context,
): Promise<WorkspaceView[]> {
  const capped = new Set((await (await get(UsageRows).current()).find(CappedRow)).map(({ id }) => id));
  if (!capped.size) return [];
  const [theirs, project] = await Promise.all([
    send(new ListWorkspaces({ personId })),
    projectId ? send(new FindProject({ id: projectId })) : undefined,
  ]);
  return theirs.filter(({ id }) => capped.has(id) && (!projectId || id === project?.workspaceId));
}

export const capsHandlers = [
  handler(SetCaps, async (command, context) => {
    await refuseUnlessOwner(command.streamId, command.data.by, context);
    return context.store.run(caps, command);
  }),

  handler(RaiseCap, async (command, context) => {
    const { streamId: workspaceId, data } = command;
    await refuseUnlessOwner(workspaceId, data.by, context);
    if (data.day !== today(context)) {
      throw new Refusal('day-over', `That cap was for ${data.day}. A new day has begun, so it holds nothing back.`);
    }
    const used = await usedOf({ workspaceId, ...data }, context);
    if (data.limit <= used) {
      throw new Refusal(
        'too-low',
        `${used.toLocaleString('en-US')} tokens are already used, so it takes more than that.`,
      );
    }
    return context.store.run(caps, command);
  }),

  handler(CheckCaps, async ({ data }, context) => {
    const day = today(context);
    for (const { id: workspaceId, owner } of await cappedWorkspacesOf(data, context)) {
      const state = (await context.store.load(caps, workspaceId)) ?? NO_CAPS;
      for (const personId of data.projectId ? [undefined, data.personId] : [data.personId]) {
        const limit = limitOf(state, { personId, day });
        if (!limit || (await usedOf({ workspaceId, personId, day }, context)) < limit) continue;
        await context.store.run(caps, new NoteCapReached(workspaceId, { personId, day, limit }, randomUUID()));
        return { workspaceId, owner, personId, day, limit };
      }
    }
    return undefined;
  }),

  handler(ListReachedCaps, async ({ data: { workspaceId } }, context) => {
    const day = today(context);
    const state = await context.store.load(caps, workspaceId);
    const workspace = await context.store.load(workspaces, workspaceId);
    if (!state || !workspace) return [];
    const standings = reachesOn(state, day).map(async ({ personId }) => {
      const cap = { workspaceId, personId, day };
      const standing = { limit: limitOf(state, cap), used: await usedOf(cap, context) };
      return { ...cap, ...standing, owner: workspace.owner, workspaceName: workspace.name };
    });
    return Promise.all(standings);
  }),
];
