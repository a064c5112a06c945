import { z } from 'zod';
import { FindOpenPullRequest, FindTask, idFrom, isJob, Refusal, Repo, textOwnerOf } from '#contracts';
import { closingLine, ListSlackNames, withoutSlack, type DraftPullRequest } from '#contracts';
import { clip } from '#platform';
import { checkStacked } from '../bases/checks.js';
import { readFooting, type Footing } from '../bases/footing.js';
import { cardFor, hold, HELD } from '../cards/hold.js';
import { accessOf } from '../git/access.js';
import { Mirrors } from '../git/mirrors.js';
import { branchRef, mergeBase } from '../git/repository.js';
import { baseOf, checkMayWrite, checkTaskIsLive } from '../git/rules.js';
import { checkPullRequestForSecrets } from '../secrets/keep-out.js';
import { tool, type Caller } from '../tools/tool.js';
import { linkToTask } from './link.js';

const Branch = z.string().min(1).max(255);

const input = z.object({
  title: z.string().trim().min(1).max(256),
  body: z.string().max(60_000).describe('What changed, why, and how it was checked, in Markdown.'),
  repo: Repo.optional().describe("As owner/repo. An engineer leaves it out: it is the task's."),
  head: Branch.optional().describe("The pushed branch. An engineer leaves it out: it is the task's."),
  base: Branch.optional().describe(
    "The branch to merge into. When left out, the task's base, or else the repo's default branch.",
  ),
});

type Target = Pick<DraftPullRequest, 'repo' | 'head' | 'base' | 'taskId'>;

export const createPullRequest = tool({
  name: 'create_pull_request',
  hasOwnCard: true,
  description:
    'Open a draft pull request for a branch that you have already pushed. The person you work for approves it ' +
    'first. If they do not answer at once your turn ends, and you are told the outcome later.',
  input,
  async run({ title: givenTitle, body: givenBody, ...named }, caller) {
    const since = Date.now();
    const { turn, send, texts } = caller;
    const { footing, ...target } = await targetOf(named, caller);
    await checkPullRequestForSecrets(
      [givenTitle, givenBody, ...Object.values(named)],
      { turn, repo: target.repo },
      caller,
    );
    // Before the card, so that what is approved is what is opened.
    const names = await send(new ListSlackNames({}));
    const title = clip(withoutSlack(givenTitle, names), 256);

    const open = await send(new FindOpenPullRequest({ repo: target.repo, head: target.head }));
    if (open) {
      await linkToTask(target.taskId, open, caller);
      return `Pull request #${open.number} is already open for ${target.head}, and shows every push to it: ${open.url}`;
    }

    const sha = await headToPropose(target, caller);
    const stack = footing ? await checkStacked(target.repo, sha, footing, caller) : '';
    const body = (await originLine(target, caller)) + stack + withoutSlack(givenBody, names);
    const bodyRef = await texts.put(textOwnerOf(turn.agent), idFrom('pull-request', turn.id, body), body);
    const action: DraftPullRequest = { kind: 'pull-request', ...target, sha, title, body: bodyRef };
    const { id } = await cardFor(turn, action, caller);
    return (await hold({ id, turn, action, since }, caller))?.outcome ?? `Your pull request is ${HELD}`;
  },
});

async function originLine({ taskId }: Target, { send }: Caller): Promise<string> {
  const task = taskId ? await send(new FindTask({ id: taskId })) : undefined;
  if (!task?.issue) return '';
  return task.startsFrom ? `Asked for in #${task.issue.issue}.\n\n` : closingLine(task.issue.issue);
}

async function targetOf(named: Partial<Target>, caller: Caller): Promise<Target & { footing?: Footing }> {
  const { turn, send } = caller;
  const own = isJob(turn.agent) ? await send(new FindTask({ id: turn.agent.taskId })) : undefined;
  const [repo, head] = [named.repo ?? own?.repo, named.head ?? own?.branch];
  if (!repo || !head) throw new Refusal('invalid', 'Give both repo and head.');
  const access = await accessOf(turn, repo, caller);
  checkMayWrite(access);
  const task = own ?? (await send(new FindTask({ repo, branch: head })));
  const footing = await readFooting(task, access.defaultBranch, caller);
  const into = footing?.into ?? baseOf(access);
  const base = named.base ?? into;
  if (own && (head !== own.branch || base !== into)) {
    throw new Refusal('other-branch', `This job's pull request goes from ${own.branch} into ${into}.`);
  }
  if (footing && base !== into) throw new Refusal('other-branch', `${head} is a plan's step, and goes into ${into}.`);
  if (task) checkTaskIsLive(task);
  return { repo: access.repo, head, base, taskId: task?.id, footing };
}

/** Refuses what GitHub would refuse, so that nobody is asked to approve it. */
async function headToPropose({ repo, head, base }: Target, { get }: Caller): Promise<string> {
  const { dir, refs } = await get(Mirrors).refresh(repo);
  const [sha, baseSha] = [refs.get(branchRef(head)), refs.get(branchRef(base))];
  if (!sha) throw new Refusal('not-pushed', `The branch ${head} is not on GitHub. Push it first.`);
  if (!baseSha) throw new Refusal('no-base', `${repo} has no branch ${base} to merge into.`);
  const fork = await mergeBase(dir, sha, baseSha);
  if (!fork) throw new Refusal('unrelated', `${head} shares no history with ${base}.`);
  if (fork === sha) throw new Refusal('nothing-new', `${head} has no commits that ${base} lacks.`);
  return sha;
}
