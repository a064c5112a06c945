import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { idFrom, PackCommit, ResolveRef, shortSha, textOwnerOf, type RepoSource, type Turn } from '#contracts';
import { Blobs, Unavailable, type Context } from '#eventing';
import { nameOfSource } from '../templates/plan.js';
import { filesIn, filesOfArchive, type ContextFile } from './build-context.js';

/** The files that a service is built from. */
export interface Source {
  title: string;
  /** The same for every version of them. */
  origin: string;
  version: string;
  withFiles(work: (files: Iterable<ContextFile> | AsyncIterable<ContextFile>) => Promise<void>): Promise<void>;
}

export async function folderSource(template: string, context: string): Promise<Source> {
  const files = await filesIn(resolve(template, context));
  const digest = createHash('sha256');
  for (const { header, content = '' } of files) digest.update(JSON.stringify([header, content.length])).update(content);
  return { title: 'the template', origin: 'template', version: digest.digest('hex'), withFiles: (work) => work(files) };
}

/** The first fetch of a large repo outlasts a call, and goes on after it. */
function patiently<T>(ask: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return ask().catch((error: unknown) => {
    if (!(error instanceof Unavailable) || signal.aborted) throw error;
    return patiently(ask, signal);
  });
}

/** Refused unless the turn's member may read the repo now, whatever has been built from it before. */
export async function repoSource(
  source: RepoSource,
  turn: Turn,
  { send, get }: Context,
  signal: AbortSignal,
): Promise<Source> {
  const { repo } = source;
  const asker = { personId: turn.requester, projectId: turn.agent.kind === 'bot' ? undefined : turn.agent.projectId };
  const sha = await patiently(() => send(new ResolveRef({ source, ...asker })), signal);
  const blob = `${textOwnerOf(turn.agent)}/source-${idFrom(turn.id, repo, sha)}`;
  return {
    title: `${nameOfSource(source)} (${shortSha(sha)})`,
    origin: repo.toLowerCase(),
    version: sha,
    async withFiles(work) {
      await patiently(() => send(new PackCommit({ repo, sha, blob })), signal);
      const archive = await get(Blobs).get(blob);
      if (!archive) throw new Error(`the files of ${repo} were deleted`);
      try {
        await work(filesOfArchive(archive));
      } finally {
        await get(Blobs).delete(blob);
      }
    },
  };
}
