import { z } from 'zod';

/** Someone else's pull request, on which a task was asked for. */
export const StartingPoint = z.object({
  number: z.number().int(),
  /** The branch that it is to be merged into. */
  base: z.string(),
  /** Its own branch, which the task's leaves from and goes into. Absent for a fork's. */
  branch: z.string().optional(),
});
export type StartingPoint = z.infer<typeof StartingPoint>;

export const forkLimits = ({ number }: StartingPoint): string =>
  `Pull request #${number} comes from a fork, so I can read it and answer questions, but not run or change it. ` +
  'For that, someone with write access must push its commits to a branch of this repository, open a pull request ' +
  'from there, and mention me on it.';
