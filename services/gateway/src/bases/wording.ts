import { fenceUntrusted, shortSha, type JobKind } from '#contracts';
import { visible } from '../git/rules.js';
import type { Base, Footing } from './footing.js';
import type { OwnChanges } from './own-changes.js';

const MAX_FILES = 200;

const FATES: Record<Base['fate'], string> = {
  unchanged: '',
  moved: ' Its branch has moved on since. Leave those later commits alone unless you are asked to take them.',
  rewritten: ' Its branch has since been rewritten, so this commit is not the one that was checked.',
  merged: ' It has been merged.',
  closed: ' It was closed without being merged.',
};

const lineOf = ({ stepId, pullRequest, start, verified, fate }: Base): string =>
  `- step ${stepId}: ${shortSha(start)}, from pull request #${pullRequest}.` +
  `${verified ? '' : ' No verifier passed it.'}${FATES[fate]}`;

const DUTIES: Record<JobKind, (footing: Footing) => string> = {
  engineer: ({ into, bases }) =>
    `Your branch begins at ${bases.length > 1 ? 'the first, with the others merged in' : 'that commit'}, and its pull ` +
    `request goes into ${into}. Keep those commits in its history: do not squash or rebase them away, or the pull ` +
    'request is refused. If your first message says that a merge was left out, make it first, and keep what each ' +
    'side meant. Push even if such a merge is all that you did.',
  verifier: ({ defaultBranch }) =>
    "Judge this step's own change, and that what it builds on still works with it. repo_read and repo_search show " +
    `${defaultBranch}, which may lack those steps.`,
};

export const aboutBases = (kind: JobKind, footing: Footing): string =>
  ['The task builds on earlier steps of its plan:', ...footing.bases.map(lineOf), DUTIES[kind](footing)].join('\n');

export const howToMerge = (lacked: Base[]): string =>
  lacked.map(({ stepId, start }) => `step ${stepId} (\`git fetch origin ${start} && git merge ${start}\`)`).join(', ');

const numbers = (bases: Base[]): string => bases.map(({ pullRequest }) => `#${pullRequest}`).join(', ');

/** How a pull request's body begins. `extra` are the bases that the branch it goes into lacks. */
export function stackLine({ into, defaultBranch, bases }: Footing, extra: Base[]): string {
  const under = bases.find(({ branch }) => branch === into);
  const others = bases.filter((base) => base !== under && !extra.includes(base));
  const sentences = [
    into !== defaultBranch &&
      `Stacked on ${under ? `#${under.pullRequest}` : `\`${into}\``}: merge that first, and delete its branch, so that GitHub moves this one down the stack.`,
    others.length > 0 && `Builds on ${numbers(others)}.`,
    extra.length > 0 && `It also holds the commits of ${numbers(extra)}, which its base branch lacks.`,
  ];
  return `${sentences.filter(Boolean).join(' ')}\n\n`;
}

/** Nothing where one diff shows them all. */
export function ownFileLines({ forks, paths }: OwnChanges): string[] | undefined {
  if (forks.length < 2) return undefined;
  const lines = [...paths].map(([path, fork]) => `${shortSha(fork)} ${visible(path, 200)}`);
  return [...lines.slice(0, MAX_FILES), ...(lines.length > MAX_FILES ? [`and ${lines.length - MAX_FILES} more`] : [])];
}

/** For a verifier. `forks` are the latest commits of others that the head holds. */
export function howToDiff(forks: string[], ownFiles: string[] = []): string {
  const others = forks.map(shortSha).join(' ');
  if (forks.length === 1) return `\`git diff ${others} HEAD\` shows this step's own change.`;
  const log = `The head joins several branches. \`git log -p --cc HEAD --not ${others}\` shows this step's own commits.`;
  if (!ownFiles.length) return `${log} It changes no file beyond joining them.`;
  return [
    `${log} That hides a merge that kept one side and dropped the other, so read each of these files with ` +
      '`git diff COMMIT HEAD -- PATH` too:',
    fenceUntrusted('commits and paths in the pull request', ownFiles.join('\n')),
  ].join('\n');
}
