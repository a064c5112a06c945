import { ListProjects, ListSavedPlans, ListWorkspaces } from '#contracts';
import { buttons } from '../cards/blocks.js';
import { importButton, NO_SAVED_PLANS, savedPlanRow } from '../cards/saved-plans.js';
import type { HomeList } from '../home/list.js';

export const savedPlans: HomeList = {
  id: 'saved-plans',
  title: 'Saved plans',
  empty: NO_SAVED_PLANS,
  footer: buttons(importButton()),
  async rows(user, { send }) {
    const [projects, workspaces] = await Promise.all([
      send(new ListProjects({ personId: user })),
      send(new ListWorkspaces({ personId: user })),
    ]);
    const all = await send(new ListSavedPlans({ projectIds: projects.map(({ id }) => id) }));
    return projects.flatMap((project) => {
      const isOwner = workspaces.some(({ id, owner }) => id === project.workspaceId && owner === user);
      return all
        .filter(({ projectId }) => projectId === project.id)
        .map((saved) => () => savedPlanRow(saved, project, isOwner || saved.by === user));
    });
  },
};
