import { randomUUID } from 'node:crypto';
import { CallConnector, ListUsableConnectors, Refusal } from '#contracts';
import type { ProjectView, SubscriptionSource, SubscriptionStatus } from '#contracts';
import type { Context } from '#eventing';
import { readCi } from './ci.js';
import { readGitHubIssues } from './github-issues.js';
import { readJiraIssues } from './jira-issues.js';
import { unreadable, type Call, type Reading } from './reading.js';
import { readSchedule } from './schedule.js';

interface Look extends Pick<SubscriptionStatus, 'member' | 'timing' | 'dueAt'> {
  id: string;
  project: ProjectView;
  source: SubscriptionSource;
  now: string;
  /** When it was last read. */
  since?: string;
}

async function callerOf(name: string, { id, project, member: personId }: Look, { send }: Context): Promise<Call> {
  const { connectors, withheld } = await send(new ListUsableConnectors({ projectId: project.id, personId }));
  const connector = connectors.find((one) => one.name === name);
  if (!connector) {
    const problem = withheld.some((one) => one.name === name)
      ? `The workspace has no connector named ${name}. Its owner can add one under Tools in App Home.`
      : `The project's config does not list ${name} under connectors.`;
    throw new Refusal('bad-connector', problem);
  }
  const as = { connectorId: connector.id, personId, projectId: project.id, run: { kind: 'subscription', id } } as const;
  return async (tool, input) => {
    const { outcome, text, fromServer } = await send(new CallConnector({ ...as, id: randomUUID(), tool, input }));
    if (outcome === 'succeeded') return text;
    throw fromServer ? unreadable(`The call to ${name} failed: ${text}`) : new Refusal('bad-connector', text);
  };
}

/** Whatever keeps the source from being read is a `Refusal`. */
export async function readSource(look: Look, context: Context): Promise<Reading> {
  const { source, project, now, since = now } = look;
  if (source.kind === 'schedule') return readSchedule(source.prompt, look, now);
  const call = await callerOf(source.connector, look, context);
  if (source.kind === 'ci') return readCi(source.branch, project.repo, since, call);
  if (source.kind === 'github-issues') return readGitHubIssues(source.query, project.repo, call);
  return readJiraIssues(source.query, source.site, call);
}
