import {
  FindDeletedProject,
  ReadProjectConfig,
  Refusal,
  repoReadingId,
  shortSha,
  type RepoReading,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import { guidanceOf } from './guidance.js';
import { RepoViews } from './repo-views.js';

export async function repoInstructions(turn: Turn, { get, send, texts }: Context): Promise<string | undefined> {
  if (turn.agent.kind !== 'coordinator') return undefined;
  const { projectId } = turn.agent;
  // For the reply's footer: the member should not depend on the model to hear that something was left out.
  const note = (reading: RepoReading): Promise<string> =>
    texts.put(projectId, repoReadingId(turn.id), JSON.stringify(reading));
  try {
    const { tree, branch, sha } = await get(RepoViews).of(turn);
    const { config } = await send(new ReadProjectConfig({ projectId, fresh: true }));
    const view =
      `In this turn repo_read and repo_search show ${branch} at ${shortSha(sha)}, and no other branch. What you read ` +
      'in earlier turns may be out of date. Answer a question about the code yourself, with file paths: it needs no ' +
      'task and no engineer.';
    const { paragraphs, skipped } = await guidanceOf(tree, config);
    await note({ branch, sha, skipped });
    return [view, ...paragraphs].join('\n\n');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A deleted project's texts may have been purged already.
    if (!(await send(new FindDeletedProject({ id: projectId })))) await note({ problem: error.message });
    return `${error.message} If you are asked about the code, say so, and do not answer from what you read earlier.`;
  }
}
