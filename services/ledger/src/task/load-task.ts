import { ObserveHead, ReadBranchHead, ReadPullRequest, Refusal, type Look, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { clip, messageOf } from '#platform';
import { viewOf } from './standing.js';
import { task } from './task.js';

export async function loadTask(id: string, { store }: Context): Promise<TaskView> {
  const state = await store.load(task, id);
  if (!state) throw new Refusal('unknown-task', 'There is no such task.');
  return viewOf(id, state);
}

/** Nothing once the pull request is closed. */
async function readHead({ repo, branch }: TaskView, number: number, { send }: Context): Promise<string | undefined> {
  const { sha, state } = await send(new ReadPullRequest({ repo, number }));
  // GitHub updates a pull request some time after its branch.
  if (state === 'open') return send(new ReadBranchHead({ repo, branch }));
  return state === 'merged' ? sha : undefined;
}

/** Asks GitHub, so that a push from anywhere counts, and records a head that has moved. */
export async function lookAtPullRequest(view: TaskView, context: Context, { unattended = false } = {}): Promise<Look> {
  const { id, number, pullRequest, landingsBegun, openLandings } = view;
  if (!pullRequest) throw new Refusal('no-pull-request', `Task #${number} has no pull request to verify.`);
  // The count of landings shows one that begins during the look, but not one that ends during it.
  if (openLandings.length)
    throw new Refusal('landing-open', `A push to task #${number} is landing. Try again after it.`);
  const sha = await readHead(view, pullRequest.number, context).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const why = clip(messageOf(error), 300);
    throw new Refusal('github-unread', `The head of task #${number} cannot be read, so try again later. ${why}`);
  });
  if (!sha) throw new Refusal('pull-request-closed', `The pull request of task #${number} was closed.`);
  const look = { sha, landingsBegun, before: pullRequest };
  await context.store.run(task, new ObserveHead(id, { ...look, unattended }));
  return look;
}
