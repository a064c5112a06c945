import type { Button, KnownBlock, ModalView } from '@slack/types';
import type { Page, PageLink } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, richText, section, type Text } from './blocks.js';
import { counted, oneLine } from './text.js';

export const PAGES = { link: 'pages.link', open: 'pages.open' } as const;

const LOCAL =
  ':warning: *This link opens only on the machine that runs Adjutant*, because it has no public address. Whoever runs it can set `ADJUTANT_PUBLIC_URL`, so that links work from anywhere.';

/** It holds no link, since others may see it. Pressing it makes one for whoever pressed. */
export const watchButton = ({ kind, id }: Page): Button =>
  button('Watch screen', PAGES.link, { value: `${kind}:${id}` });

export const contextButton = ({ id }: { id: string }): Button =>
  button('Context', PAGES.link, { value: `project:${id}` });

export const planPageButton = (planId: string, stepId?: string): Button =>
  button(stepId ? 'Open step' : 'Open plan', PAGES.link, { value: `plan:${planId}${stepId ? `:step=${stepId}` : ''}` });

export const watchBlocks = (page: Page | undefined): KnownBlock[] => (page ? [buttons(watchButton(page))] : []);

function linkBlocks({ url, title, seconds, local }: PageLink): KnownBlock[] {
  const life = seconds < 120 ? counted(Math.floor(seconds), 'second') : counted(Math.floor(seconds / 60), 'minute');
  return [
    richText({ heading: clip(oneLine(title), 300) }),
    ...(local ? [section(LOCAL)] : []),
    buttons(button('Open in browser', PAGES.open, { url, style: 'primary' })),
    context(
      `This link is yours alone. It works once, within ${life}. Whoever opens it acts as you, so do not pass it on.`,
    ),
  ];
}

export const linkMessage = (link: PageLink): Text => ({ text: 'Your link is ready.', blocks: linkBlocks(link) });

export const linkModal = (link: PageLink): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  title: { type: 'plain_text', text: 'Your link' },
  close: { type: 'plain_text', text: 'Close' },
  blocks: linkBlocks(link),
});
