import { FindProject, FindWorkspace } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { Places } from '../home/place.js';
import { Redraws } from '../home/redraws.js';

async function redrawTools(users: string[], { get }: Context): Promise<void> {
  for (const user of users) if ((await get(Places).find(user))?.tab === 'tools') get(Redraws).request(user);
}

async function forMembers(id: string | undefined, context: Context): Promise<void> {
  const workspace = id ? await context.send(new FindWorkspace({ id })) : undefined;
  await redrawTools(workspace?.members ?? [], context);
}

const forWorkspace = ({ streamId }: Recorded, context: Context): Promise<void> => forMembers(streamId, context);

export const redrawChecklists = reactor('redraw-checklists', {
  'catalog.connector-added': forWorkspace,
  'catalog.connector-changed': forWorkspace,
  'catalog.connector-removed': forWorkspace,
  'credential.changed': ({ data: { personId, workspaceId } }, context) =>
    personId ? redrawTools([personId], context) : forMembers(workspaceId, context),
  'config.settings-changed': async ({ streamId: id }, context) =>
    forMembers((await context.send(new FindProject({ id })))?.workspaceId, context),
});
