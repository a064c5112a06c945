import { ReadProjectConfig, Refusal, shortSha, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { guidanceOf } from './guidance.js';
import { RepoViews } from './repo-views.js';

export async function repoInstructions(turn: Turn, { get, send }: Context): Promise<string | undefined> {
  if (turn.agent.kind !== 'coordinator') return undefined;
  try {
    const { tree, branch, sha } = await get(RepoViews).of(turn);
    const { config } = await send(new ReadProjectConfig({ projectId: turn.agent.projectId, fresh: true }));
    const view =
      `In this turn repo_read and repo_search show ${branch} at ${shortSha(sha)}, and no other branch. What you read ` +
      'in earlier turns may be out of date. Answer a question about the code yourself, with file paths: it needs no ' +
      'task and no engineer.';
    return [view, ...(await guidanceOf(tree, config))].join('\n\n');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `${error.message} If you are asked about the code, say so, and do not answer from what you read earlier.`;
  }
}
