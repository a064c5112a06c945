import { MintRepoToken, Refusal, type Push } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { clip } from '#platform';
import { checkNotPaused } from '../cards/pause.js';
import { tipsOf } from './describe-push.js';
import { Mirrors, type Mirror } from './mirrors.js';
import { createQuarantine, isConnected } from './quarantine.js';
import { git, tryGit, type GitResult } from './run-git.js';

/** Sends exactly the approved commits, all refs or none, and only to refs that stand where the card showed them. */
export function pushUpstream({ repo, refs, blob }: Push, mirror: Mirror, { get, send }: Context): Promise<GitResult> {
  return get(Mirrors).withScratch(async (scratch) => {
    const quarantine = await createQuarantine(scratch, mirror);
    const pack = blob === undefined ? undefined : await get(Blobs).get(blob);
    if (pack) await git(quarantine, ['index-pack', '--stdin'], { input: pack });
    if (!(await isConnected(quarantine, tipsOf(refs), mirror))) {
      throw new Refusal('missing-objects', 'Commits that the push needs are gone. Fetch, rebase and push again.');
    }
    const { token, gitUrl } = await send(new MintRepoToken({ repo, write: true }));
    const leases = refs.map(({ ref, from = '' }) => `--force-with-lease=${ref}:${from}`);
    const refspecs = refs.map(({ ref, to = '' }) => `${to}:${ref}`);
    await checkNotPaused({ send });
    return tryGit(quarantine, ['push', '--atomic', '--porcelain', ...leases, gitUrl, ...refspecs], { token });
  });
}

/** Why GitHub said no to a failed push. Nothing when it did not decide, so that trying again may help. */
export function refusalIn({ stdout, stderr }: Omit<GitResult, 'status'>): string | undefined {
  const rejections = [...stdout.matchAll(/^!\t.*\t\[(?:remote )?rejected\] \((.*)\)$/gm)].map(([, why = '']) => why);
  if (rejections.some((why) => /internal server error|^unpacker error$/i.test(why))) return undefined;
  const status = /returned error: (403|413|422)|repository '.*' not found/.exec(stderr);
  if (!rejections.length && !status) return undefined;

  const remarks = [...stderr.matchAll(/^remote: (?:error: )?(.*\S)/gm)].map(([, remark = '']) => remark);
  const reasons = [...new Set([...rejections.filter((why) => !why.startsWith('atomic ')), ...remarks])];
  const reason = clip(reasons.join('; ') || rejections[0] || `HTTP ${status?.[1] ?? 404}`, 800).replace(/\.$/, '');
  // The push itself was checked for workflow changes, so the file that GitHub objects to is an outdated one.
  const advice = /`?workflows`? permission/.test(reason)
    ? ' A workflow may have changed on the default branch: rebase onto it and push again.'
    : '';
  return `GitHub refused it: ${reason}.${advice}`;
}
