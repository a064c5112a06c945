import { z } from 'zod';
import { idFrom, Sha } from './ids.js';

/** What a coordinator's turn had of the repo, or why it had nothing. It holds paths, so it is kept as a text. */
export const RepoReading = z.union([
  z.object({ branch: z.string(), sha: Sha, skipped: z.array(z.string()) }),
  z.object({ problem: z.string() }),
]);
export type RepoReading = z.infer<typeof RepoReading>;

/** The text is filed under the turn's project. */
export const repoReadingId = (turnId: string): string => idFrom('repo-reading', turnId);
