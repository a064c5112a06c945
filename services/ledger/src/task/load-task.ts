import { ObserveHead, ReadPullRequest, Refusal, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { viewOf } from './standing.js';
import { task } from './task.js';

export async function loadTask(id: string, { store }: Context): Promise<TaskView> {
  const state = await store.load(task, id);
  if (!state) throw new Refusal('unknown-task', 'There is no such task.');
  return viewOf(id, state);
}

/** Asks GitHub, so that a push from anywhere counts, and records a head that has moved. */
export async function lookAtPullRequest(
  { id, repo, number, pullRequest, landingsBegun, openLandings }: TaskView,
  { send, store }: Context,
): Promise<ObserveHead['data']> {
  if (!pullRequest) throw new Refusal('no-pull-request', `Task #${number} has no pull request to verify.`);
  // The count of landings shows one that begins during the look, but not one that ends during it.
  if (openLandings.length)
    throw new Refusal('landing-open', `A push to task #${number} is landing. Try again after it.`);
  const { sha, state } = await send(new ReadPullRequest({ repo, number: pullRequest.number }));
  if (state === 'closed') throw new Refusal('pull-request-closed', `The pull request of task #${number} was closed.`);
  await store.run(task, new ObserveHead(id, { sha, landingsBegun }));
  return { sha, landingsBegun };
}
