import type { Happening, SubscriptionView } from '#contracts';
import { buttons, context, richText, section, span, type Text } from './blocks.js';
import { projectName } from './projects.js';
import { sourceInWords, subscriptionsButton, type Project } from './subscriptions.js';
import { counted, escaped, link, oneLine } from './text.js';

/** `news` is mrkdwn, and finishes "A subscription of shop". `quote` is a server's words. */
export function subscriptionNotice(project: Project, { source }: SubscriptionView, news: string, quote?: string): Text {
  const text = `A subscription of ${projectName(project)} ${news}`;
  const which = richText({ lines: [[span(sourceInWords(source, 300))]], quote });
  return { text, blocks: [section(text), which, buttons(subscriptionsButton(project))] };
}

/** For a task's thread: where the task came from. */
export function happeningNote({ source }: SubscriptionView, { headline, url, folded }: Happening): Text {
  const from = `From the subscription ${escaped(sourceInWords(source, 200), 600)}`;
  const address = url ? [context(link(url, source.kind === 'ci' ? 'Open the run' : 'Open the issue'))] : [];
  const also = folded ? [context(`This task also covers ${counted(folded, 'earlier failed run')}.`)] : [];
  const lines = [[span('From the subscription '), span(sourceInWords(source, 200), 'bold')]];
  return { text: from, blocks: [richText({ lines, quote: oneLine(headline) }), ...address, ...also] };
}

const COVERED =
  'The issue changed while this task was at work, perhaps by its agents, so that makes no new task. ' +
  'If someone added something that they should know, say it here.';

export const coveredNote: Text = { text: COVERED, blocks: [context(COVERED)] };
