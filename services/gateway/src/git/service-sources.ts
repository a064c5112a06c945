import { createReadStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CheckRepoAccess, PackCommit, Refusal, ResolveRef } from '#contracts';
import { Blobs, handler } from '#eventing';
import { Mirrors } from './mirrors.js';
import { branchRef, createRepository } from './repository.js';
import { git, tryGit } from './run-git.js';
import { borrow } from './unused-mirrors.js';

const MAX_MEBIBYTES = 500;

/** An archive leaves out what a repo's attributes tell it to, unless the repository that makes it says otherwise. */
async function borrowUnabridged(mirror: string, dir: string): Promise<string> {
  await createRepository(dir);
  await mkdir(join(dir, 'info'));
  await writeFile(join(dir, 'info', 'attributes'), '* -export-ignore -export-subst\n');
  await writeFile(join(dir, 'objects', 'info', 'alternates'), `${join(mirror, 'objects')}\n`);
  return dir;
}

/** Gives a stack the files of another repo, so that its build needs neither git nor a token. */
export const serviceSources = [
  handler(ResolveRef, async ({ data: { source, personId, projectId } }, context) => {
    const { get, send } = context;
    const { repo } = source;
    const { defaultBranch } = await send(new CheckRepoAccess({ repo, personId }));
    if (projectId) await borrow(projectId, repo, context);
    const ref = source.ref ?? defaultBranch;
    const { dir } = await get(Mirrors).refresh(repo);
    const { status, stdout } = await tryGit(dir, [
      'rev-parse',
      '--quiet',
      '--verify',
      '--end-of-options',
      // A tag of the same name would win.
      `${source.ref ?? branchRef(defaultBranch)}^{commit}`,
    ]);
    if (status !== 0) throw new Refusal('unknown-ref', `${repo} has no branch, tag or commit ${ref}.`);
    return stdout.trim();
  }),

  handler(PackCommit, async ({ data: { repo, sha, blob } }, { get }) => {
    const { dir } = await get(Mirrors).open(repo);
    await get(Mirrors).withScratch(async (scratch) => {
      const archive = join(scratch, 'commit.tar');
      const whole = await borrowUnabridged(dir, join(scratch, 'whole.git'));
      await git(whole, ['-c', 'tar.umask=0022', 'archive', '--format=tar', `--output=${archive}`, sha]);
      if ((await stat(archive)).size > MAX_MEBIBYTES * 2 ** 20) {
        throw new Refusal(
          'too-large',
          `The files of ${repo} are over ${MAX_MEBIBYTES} MiB, which is too much to build.`,
        );
      }
      await get(Blobs).put(blob, createReadStream(archive));
    });
    return {};
  }),
];
