import { FindPlan, FindProject, FindWorkspace, PlanEvent, ShelfEvent } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import { Places } from '../home/place.js';
import { Redraws } from '../home/redraws.js';

async function forWorkspace(id: string, { send, get }: Context): Promise<void> {
  for (const member of (await send(new FindWorkspace({ id })))?.members ?? []) {
    if ((await get(Places).find(member))?.tab === 'plans') get(Redraws).request(member);
  }
}

async function forProject(id: string, context: Context): Promise<void> {
  const project = await context.send(new FindProject({ id }));
  if (project) await forWorkspace(project.workspaceId, context);
}

async function forPlan({ streamId: id }: Recorded, context: Context): Promise<void> {
  const plan = await context.send(new FindPlan({ id }));
  if (!plan) return;
  context.get(Redraws).request(plan.requester);
  await forProject(plan.projectId, context);
}

export const redrawPlansInHomes = reactor('redraw-plans-in-homes', {
  ...onEvery(PlanEvent, forPlan),
  ...onEvery(ShelfEvent, ({ streamId }: Recorded, context: Context) => forProject(streamId, context)),
  'project.deleted': ({ data }, context) => forWorkspace(data.workspaceId, context),
});
