import type { KnownBlock } from '@slack/types';
import { FindBilling, FindPick, ListBots, ListProjects, ListWorkspaces } from '#contracts';
import type { Context } from '#eventing';
import { HOME_PROJECTS, HOME_WORKSPACES, modelsBlocks } from '../cards/models.js';

export async function modelsSection(personId: string, { send }: Context): Promise<KnownBlock[]> {
  // Only the default bot is here. Each has a button of its own in the Bots tab.
  const [[bot], allWorkspaces, allProjects] = await Promise.all([
    send(new ListBots({ owner: personId })),
    send(new ListWorkspaces({ personId })),
    send(new ListProjects({ personId })),
  ]);
  // Only an owner can choose who pays, so their own workspaces are the last to be left out.
  const shown = allWorkspaces
    .toSorted((a, b) => Number(b.owner === personId) - Number(a.owner === personId))
    .slice(0, HOME_WORKSPACES);
  const workspaces = await Promise.all(
    shown.map(async ({ id, name, owner }) => {
      const own = allProjects.filter(({ workspaceId }) => workspaceId === id);
      const projects = await Promise.all(
        own.slice(0, HOME_PROJECTS).map(async (project) => ({
          name: project.name,
          coordinator: await send(new FindPick({ kind: 'coordinator', id: project.id })),
          jobs: await send(new FindPick({ kind: 'jobs', id: project.id })),
        })),
      );
      const { kind: payer } = await send(new FindBilling({ workspaceId: id }));
      return { id, name, payer, isOwner: owner === personId, projects, moreProjects: own.length - projects.length };
    }),
  );
  return modelsBlocks({
    bot: bot && { ...bot, pick: await send(new FindPick({ kind: 'bot', id: bot.id })) },
    workspaces,
    moreWorkspaces: allWorkspaces.length - shown.length,
  });
}
