import { FindTask, ListConnectorCalls, ListProjects, ListWorkspaces, Refusal, unknownProject } from '#contracts';
import { unknownWorkspace, type LoggedCall } from '#contracts';
import type { Context } from '#eventing';
import { CALL_LOG, type Modal } from '../cards/config.js';
import { callLogModal, CALLS_A_PAGE, LOG_ACTIONS, type LogScope, type ShownCall } from '../cards/connector-log.js';
import { pageOf } from '../cards/home.js';
import type { Controls, Press } from '../controls/controls.js';

/** The value is a scope's key and perhaps a page, or nothing for the person's first workspace. */
async function showCalls({ user: by, value }: Press, { send }: Context): Promise<Modal> {
  const [key, wanted = ''] = value.split('/');
  const [workspaces, projects] = await Promise.all([
    send(new ListWorkspaces({ personId: by })),
    send(new ListProjects({ personId: by })),
  ]);
  const scopes = workspaces.flatMap(({ id: workspaceId, name }): LogScope[] => [
    { key: `workspace:${workspaceId}`, label: `All of ${name}`, workspaceId },
    ...projects
      .filter((project) => project.workspaceId === workspaceId)
      .map(({ id, name }) => ({ key: `project:${id}`, label: `Project ${name}`, workspaceId, projectId: id })),
  ]);
  const scope = key ? scopes.find((one) => one.key === key) : scopes[0];
  if (!scope && !key) throw new Refusal('no-workspace', 'You are not in any workspace, so there are no calls to show.');
  if (!scope) throw key?.startsWith('project:') ? unknownProject() : unknownWorkspace();

  async function describe(call: LoggedCall): Promise<ShownCall> {
    const task = call.run.taskId ? await send(new FindTask({ id: call.run.taskId })) : undefined;
    return { ...call, project: projects.find(({ id }) => id === call.projectId)?.name, taskNumber: task?.number };
  }

  const asked = Math.max(0, Number.parseInt(wanted) || 0);
  const query = { ...scope, by, limit: CALLS_A_PAGE };
  const found = await send(new ListConnectorCalls({ ...query, offset: asked * CALLS_A_PAGE }));
  const page = pageOf(found.total, CALLS_A_PAGE, asked);
  const { calls } = page.number === asked ? found : await send(new ListConnectorCalls({ ...query, offset: page.from }));
  return callLogModal(scope, scopes, await Promise.all(calls.map(describe)), page);
}

export const callLogControls: Controls = {
  buttons: Object.fromEntries([CALL_LOG, ...Object.values(LOG_ACTIONS)].map((action) => [action, showCalls])),
  forms: { [CALL_LOG]: ({ user, values }, context) => showCalls({ user, value: values.scope ?? '' }, context) },
};
