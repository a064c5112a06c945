import { RepoReading, repoReadingId, type Turn, type TurnTerms } from '#contracts';
import type { Context } from '#eventing';
import { repoReadingLines } from '../cards/repo-reading.js';
import { termsLine } from '../cards/terms.js';

/** Who paid for a reply and, for a coordinator's, what it had of the repo. */
export async function footerOf({ id, agent }: Turn, terms: TurnTerms, { texts }: Context): Promise<string> {
  const stored = agent.kind === 'coordinator' && (await texts.find(`${agent.projectId}.${repoReadingId(id)}`));
  return [termsLine(terms), ...(stored ? repoReadingLines(RepoReading.parse(JSON.parse(stored))) : [])].join('\n');
}
