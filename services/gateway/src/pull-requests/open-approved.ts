import {
  CheckStillApproved,
  FindOpenPullRequest,
  FindTask,
  OpenPullRequest,
  ReadBranchHead,
  Refusal,
} from '#contracts';
import { tasksTouchedBy, type DraftPullRequest, type PullRequest, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { readFooting } from '../bases/footing.js';
import { checkNotPaused } from '../cards/pause.js';
import type { Result } from '../cards/result.js';
import { accessOf, checkMayChangeTasks } from '../git/access.js';
import { checkMayWrite } from '../git/rules.js';
import { linkToTask } from './link.js';

/** Looks first, so a repeat finds the pull request that an earlier attempt opened. */
export async function openApproved(
  cardId: string,
  turn: Turn,
  draft: DraftPullRequest,
  context: Context,
): Promise<Result> {
  const { repo, head, taskId } = draft;
  const pullRequest =
    (await context.send(new FindOpenPullRequest({ repo, head }))) ?? (await open(cardId, turn, draft, context));
  await linkToTask(taskId, pullRequest, context);
  const { number, url } = pullRequest;
  return { succeeded: true, summary: `Pull request #${number} is open: ${url}`, url };
}

async function open(cardId: string, turn: Turn, draft: DraftPullRequest, context: Context): Promise<PullRequest> {
  const { send, texts } = context;
  const { repo, head, base, title, sha } = draft;
  const access = await accessOf(turn, repo, context);
  checkMayWrite(access);
  await checkMayChangeTasks(turn, tasksTouchedBy(draft), context);
  const body = await texts.find(draft.body);
  if (body === undefined) throw new Refusal('deleted', 'Its text has been deleted, so nothing was opened.');
  if ((await send(new ReadBranchHead({ repo, branch: head }))) !== sha) {
    throw new Refusal('moved', `${head} moved on GitHub while the card waited, so nothing was opened.`);
  }
  const task = draft.taskId ? await send(new FindTask({ id: draft.taskId })) : undefined;
  const into = (await readFooting(task, access.defaultBranch, context))?.into ?? base;
  if (into !== base) {
    const why = `A pull request that it builds on was merged or closed while the card waited, so nothing was opened.`;
    throw new Refusal('moved', `${why} Ask again, and it will go into ${into}.`);
  }
  const askedIn = task?.startsFrom ? undefined : task?.issue?.issue;
  await send(new CheckStillApproved({ id: cardId }));
  await checkNotPaused(context);
  return send(new OpenPullRequest({ repo, head, base, title, body, askedIn }));
}
