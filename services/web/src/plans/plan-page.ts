import { FindPlan, FindProject } from '#contracts';
import type { PageKind } from '../pages/kind.js';

export const planPage: PageKind = {
  name: 'plan',
  sockets: {},
  async find(id, person, { send }) {
    const plan = await send(new FindPlan({ id }));
    const project = plan && (await send(new FindProject({ id: plan.projectId })));
    if (!plan || !project || !person.workspaceIds.includes(project.workspaceId)) return undefined;
    return { title: `Plan ${plan.number}: ${plan.title}` };
  },
};
