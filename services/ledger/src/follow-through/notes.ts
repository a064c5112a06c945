import { fenceUntrusted, shortSha } from '#contracts';

export const checkNote = (sha: string, name: string, log: string): string =>
  `A check failed on the pull request's head, ${shortSha(sha)}. Fetch your branch first, since others may have ` +
  'pushed to it. Find the cause, fix it, and push. Never weaken a test or a check to make it pass. If the change is ' +
  'not the cause, push nothing and say so.\n' +
  fenceUntrusted("the check's name and the end of its log", `${name}\n${log}`);

export const conflictNote = (sha: string, base: string): string =>
  `The pull request's head, ${shortSha(sha)}, conflicts with its base branch, ${JSON.stringify(base)}. Fetch both ` +
  'branches, merge the base into yours, and keep what each side meant. Run the tests, and push. Do not rewrite history.';
