import { z } from 'zod';
import { FindTask, Refusal, shortSha, type StartingPoint, type TaskView, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { Mirrors } from '../git/mirrors.js';
import { branchRef, mergeBase } from '../git/repository.js';
import { git } from '../git/run-git.js';
import { MAX_LINE_CHARS, pageOf, readPath } from '../repo/read-path.js';
import { READING, SEARCH } from '../repo/repo-tools.js';
import { RepoViews } from '../repo/repo-views.js';
import { searchTree } from '../repo/search-tree.js';
import type { Tree } from '../repo/tree.js';
import { threadOf, tool, type Caller } from '../tools/tool.js';

const limits = { seconds: 20, mebibytes: 512 };

async function taskOf(turn: Turn, { send }: Context): Promise<TaskView | undefined> {
  const { agent, audience } = turn;
  const thread = threadOf(turn);
  const named = audience.kind === 'task' ? { id: audience.taskId } : thread && { thread };
  const task = named && (await send(new FindTask(named)));
  return agent.kind === 'coordinator' && task?.projectId === agent.projectId ? task : undefined;
}

const isAvailable = async (turn: Turn, context: Context): Promise<boolean> =>
  (await taskOf(turn, context))?.startsFrom !== undefined;

async function headOf(caller: Caller): Promise<StartingPoint & { repo: string; tree: Tree }> {
  const task = await taskOf(caller.turn, caller);
  if (!task?.startsFrom) throw new Refusal('no-pull-request', 'This task was not asked for on a pull request.');
  const tree = await caller.get(RepoViews).ofPullRequest(caller.turn, task.startsFrom.number);
  return { ...task.startsFrom, repo: task.repo, tree };
}

const diff = tool({
  name: 'pull_request_diff',
  readOnly: true,
  isAvailable,
  description: 'Read what the pull request that this task was asked on changes. repo_read does not show it.',
  input: z.object({ from: READING.shape.from }),
  async run({ from }, caller) {
    const { repo, number, base, tree } = await headOf(caller);
    const baseSha = (await caller.get(Mirrors).open(repo)).refs.get(branchRef(base));
    const fork = baseSha && (await mergeBase(tree.dir, baseSha, tree.sha));
    if (!fork) throw new Refusal('no-base', 'Its base branch is gone or unrelated. Use pull_request_read.');
    const patch = await git(tree.dir, ['diff-tree', '-r', '-M', '--stat', '-p', fork, tree.sha], { limits });
    if (!patch) return 'It changes nothing.';
    const lines = patch.split('\n').map((line) => clip(line, MAX_LINE_CHARS));
    return pageOf(`pull request #${number} at ${shortSha(tree.sha)}`, lines, from);
  },
});

const read = tool({
  name: 'pull_request_read',
  readOnly: true,
  isAvailable,
  description: 'As repo_read, but at the head of the pull request that this task was asked on.',
  input: READING,
  run: async ({ path, from }, caller) => readPath((await headOf(caller)).tree, path, from),
});

const search = tool({
  name: 'pull_request_search',
  readOnly: true,
  isAvailable,
  description: 'As repo_search, but at the head of the pull request that this task was asked on.',
  input: SEARCH,
  run: async (input, caller) => searchTree((await headOf(caller)).tree, input),
});

export const pullRequestTools = [diff, read, search];
