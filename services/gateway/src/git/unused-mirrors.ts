import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FindApproval, FindDeletedProject, IsProjectRepo, PROJECT_DELETED, Refusal } from '#contracts';
import { reactor, type Context } from '#eventing';
import { Settings } from '#platform';
import { Mirrors } from './mirrors.js';

/** Has a folder for each project, with an empty file for each other repo that it has had mirrored. */
const borrowedIn = ({ get }: Context): string => join(get(Settings).home, 'git', 'borrowed');
const markOf = (repo: string): string => encodeURIComponent(repo.toLowerCase());
const namesIn = async (dir: string): Promise<string[]> => (existsSync(dir) ? readdir(dir) : []);

export async function removeUnlessShared(repo: string, context: Context): Promise<void> {
  const { send, get } = context;
  const root = borrowedIn(context);
  for (const id of await namesIn(root)) {
    if (existsSync(join(root, id, markOf(repo))) && !(await send(new FindDeletedProject({ id })))) return;
  }
  if (!(await send(new IsProjectRepo({ repo })))) await get(Mirrors).remove(repo);
}

/** Call it before mirroring a submodule's or a service's repo for a project, so that the mirror goes with the project. */
export async function borrow(projectId: string, repo: string, context: Context): Promise<void> {
  const dir = join(borrowedIn(context), projectId);
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await writeFile(join(dir, markOf(repo)), '');
  if (!(await context.send(new FindDeletedProject({ id: projectId })))) return;
  // The deletion may have cleared up just before this.
  await giveBack(projectId, context);
  throw new Refusal('not-a-member', PROJECT_DELETED);
}

/** The marks go last, so that a repeat after a crash finds what is left. */
async function giveBack(projectId: string, context: Context): Promise<void> {
  const dir = join(borrowedIn(context), projectId);
  for (const mark of await namesIn(dir)) await removeUnlessShared(decodeURIComponent(mark), context);
  await rm(dir, { recursive: true, force: true });
}

export const removeMirrorsOfDeletedProjects = reactor('remove-mirrors-of-deleted-projects', {
  'project.deleted': async ({ streamId, data }, context) => {
    await removeUnlessShared(data.repo, context);
    await giveBack(streamId, context);
  },

  // A push that was on its way fetches the repo again, to see whether it had landed.
  'approval.closed': async ({ streamId: id, data: { turn } }, context) => {
    const { send } = context;
    if (turn.agent.kind === 'bot' || !(await send(new FindDeletedProject({ id: turn.agent.projectId })))) return;
    const action = (await send(new FindApproval({ id })))?.action;
    if (action?.kind === 'push') await removeUnlessShared(action.repo, context);
  },
});
