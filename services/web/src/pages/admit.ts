import type { IncomingMessage } from 'node:http';
import { FindPerson, IssueLink, MayUseApp, Refusal, type Page, type PersonView } from '#contracts';
import { handler, type Context } from '#eventing';
import { isLoopback, Settings } from '#platform';
import { Links } from '../access/links.js';
import { Sessions } from '../access/sessions.js';
import type { Subject } from './kind.js';
import { KINDS } from './kinds.js';

export interface Admission {
  person: PersonView;
  subject: Subject;
}

export const pathOf = ({ kind, id, anchor }: Page): string => `/pages/${kind}/${id}${anchor ? `#${anchor}` : ''}`;

/** Throws, and so lets nobody in, when Slack or a service cannot say. */
export async function admit(personId: string, page: Page, context: Context): Promise<Admission | undefined> {
  const [person, mayUseApp] = await Promise.all([
    context.send(new FindPerson({ id: personId })),
    context.send(new MayUseApp({ personId })),
  ]);
  if (!person?.github || !mayUseApp) return undefined;
  const subject = await KINDS[page.kind].find(page.id, person, context);
  return subject && { person, subject };
}

export async function admitRequest(
  request: IncomingMessage,
  page: Page,
  context: Context,
): Promise<Admission | undefined> {
  const personId = await context.get(Sessions).personOf(request);
  return personId ? admit(personId, page, context) : undefined;
}

export const issueLink = handler(IssueLink, async ({ data: { personId, page } }, context) => {
  const admission = await admit(personId, page, context);
  if (!admission) {
    const isSignedIn = (await context.send(new FindPerson({ id: personId })))?.github;
    throw isSignedIn
      ? new Refusal(
          'unknown-page',
          "There is nothing here for you to see. A bot is its owner's, and a task its project's.",
        )
      : new Refusal('not-signed-in', 'Sign in first, from my Home tab.');
  }
  const url = await context.get(Links).issue(personId, page);
  return { url, title: admission.subject.title, seconds: context.get(Settings).linkSeconds, local: isLoopback(url) };
});
