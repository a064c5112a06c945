import { ListChanges, ListConnectorCalls, ListWorkspaces, unknownWorkspace, type LoggedCall } from '#contracts';
import { handler } from '#eventing';
import { LONGEST_CALL_MS } from './attempts.js';
import { CallRow, CallRows } from './call.rows.js';
import { calls, changesIn } from './calls.js';

/** A call whose process was killed may never be ended. */
const loggedOf = ({ call, at, outcome }: CallRow): LoggedCall => ({
  ...call,
  at: at.toISOString(),
  outcome: outcome ?? (Date.now() - at.getTime() < LONGEST_CALL_MS ? 'running' : 'unknown'),
});

export const callQueries = [
  handler(ListConnectorCalls, async ({ data: { by, workspaceId, projectId, offset, limit } }, { send, get }) => {
    const workspaces = await send(new ListWorkspaces({ personId: by }));
    if (!workspaces.some(({ id }) => id === workspaceId)) throw unknownWorkspace();
    const rows = await get(CallRows).current();
    const [found, total] = await rows.findAndCount(CallRow, {
      where: { workspaceId, ...(projectId && { projectId }) },
      order: { sequence: 'DESC' },
      skip: offset,
      take: limit,
    });
    return { calls: found.map(loggedOf), total };
  }),

  handler(ListChanges, async ({ data: { turnId } }, { store }) =>
    changesIn((await store.load(calls, turnId)) ?? []).map(({ connector, tool, approvalId, outcome = 'unknown' }) => ({
      connector,
      tool,
      approvalId,
      outcome,
    })),
  ),
];
