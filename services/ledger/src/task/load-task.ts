import { randomUUID } from 'node:crypto';
import { EndPullRequest, ObserveHead, ReadBranchHead, ReadPullState, Refusal } from '#contracts';
import type { Look, PullState, TaskView } from '#contracts';
import type { Context } from '#eventing';
import { clip, messageOf } from '#platform';
import { viewOf } from './standing.js';
import { task } from './task.js';

export async function loadTask(id: string, { store }: Context): Promise<TaskView> {
  const state = await store.load(task, id);
  if (!state) throw new Refusal('unknown-task', 'There is no such task.');
  return viewOf(id, state);
}

/** For a `catch`. */
export const unread =
  ({ number }: TaskView) =>
  (error: unknown): never => {
    if (error instanceof Refusal) throw error;
    const why = clip(messageOf(error), 300);
    throw new Refusal('github-unread', `The head of task #${number} cannot be read, so try again later. ${why}`);
  };

/** One that was merged or closed ends its task, and is refused. */
export async function readOpenPullRequest(view: TaskView, number: number, context: Context): Promise<PullState> {
  const pull = await context.send(new ReadPullState({ repo: view.repo, number })).catch(unread(view));
  const { state } = pull;
  if (state === 'open') return pull;
  await context.store.run(task, new EndPullRequest(view.id, { ...pull, state }));
  throw new Refusal(
    'pull-request-closed',
    `The pull request of task #${view.number} was ${state}, which ends the task.`,
  );
}

/** Asks GitHub, so that a push from anywhere counts, and records a head that has moved. */
export async function readPullRequest(
  view: TaskView,
  context: Context,
  { unattended = false } = {},
): Promise<{ look: Look; pull: PullState }> {
  const { id, number, repo, branch, pullRequest, landingsBegun, openLandings } = view;
  if (!pullRequest) throw new Refusal('no-pull-request', `Task #${number} has no pull request to verify.`);
  // The count of landings shows one that begins during the look, but not one that ends during it.
  if (openLandings.length)
    throw new Refusal('landing-open', `A push to task #${number} is landing. Try again after it.`);
  const pull = await readOpenPullRequest(view, pullRequest.number, context);
  // GitHub updates a pull request some time after its branch.
  const sha = await context.send(new ReadBranchHead({ repo, branch })).catch(unread(view));
  if (!sha) throw new Refusal('pull-request-closed', `The branch of task #${number} was deleted.`);
  const look = { sha, landingsBegun, before: pullRequest };
  // It depends on what GitHub says now, so a repeat of its cause must be decided afresh.
  await context.store.run(task, new ObserveHead(id, { ...look, unattended }, randomUUID()));
  return { look, pull };
}

export const lookAtPullRequest = async (view: TaskView, context: Context, { unattended = false } = {}): Promise<Look> =>
  (await readPullRequest(view, context, { unattended })).look;
