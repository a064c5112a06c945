import type { KnownBlock, ModalView } from '@slack/types';
import { usageLine, type HistoryEntry, type TaskHistory } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, plainPassage, richText, span } from './blocks.js';
import type { Card, Line, Passage, Text } from './blocks.js';
import { escaped, link, oneLine } from './text.js';
import { plain } from './workspaces.js';

/** With `ENTRY_LENGTH`, a page fits in one message. */
export const ENTRIES_A_PAGE = 30;
const ENTRY_LENGTH = 300;

export const HISTORY_PAGES = { earlier: 'history.earlier', later: 'history.later', last: 'history.last' } as const;

export interface HistoryPage extends TaskHistory {
  page: number;
  timeZone: string;
}

function linesOf(entries: HistoryEntry[], timeZone: string): Line[] {
  const days = new Intl.DateTimeFormat('en-GB', { timeZone, dateStyle: 'medium' });
  const times = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'medium' });
  let today = '';
  return entries.flatMap(({ number, at, text, cause }) => {
    const [before, day] = [today, (today = days.format(new Date(at)))];
    const line = [
      span(times.format(new Date(at)), 'code'),
      span(` ${number}. ${clip(oneLine(text), ENTRY_LENGTH)}${cause ? ` ← ${cause}` : ''}`),
    ];
    return day === before ? [line] : [[span(day, 'bold')], line];
  });
}

function blocksOf(history: HistoryPage, show: (passage: Passage) => KnownBlock[]): KnownBlock[] {
  const { task, entries, total, page, usage, timeZone } = history;
  const last = Math.ceil(total / ENTRIES_A_PAGE) - 1;
  const to = (other: number): { value: string } => ({ value: `${task.id}:${other}` });
  const turns = [
    ...(page ? [button('Earlier', HISTORY_PAGES.earlier, to(page - 1))] : []),
    ...(page < last ? [button('Later', HISTORY_PAGES.later, to(page + 1))] : []),
    ...(page + 1 < last ? [button('Latest', HISTORY_PAGES.last, to(last))] : []),
  ];
  const facts = [
    `Now ${task.status.replace('_', ' ')}`,
    task.pullRequest && link(task.pullRequest, 'Pull request'),
    usageLine(usage),
  ];
  const range = last ? `Steps ${entries[0]?.number} to ${entries.at(-1)?.number} of ${total}. ` : '';
  return [
    ...show({ heading: `${task.project}#${task.number}: ${oneLine(task.title)}` }),
    context(facts.filter(Boolean).join(' · ')),
    ...show({ lines: linesOf(entries, timeZone) }),
    context(`${range}← names the step that led to it. Times are in ${escaped(timeZone, 100)}.`),
    ...(turns.length ? [buttons(...turns)] : []),
  ];
}

const rich = (passage: Passage): KnownBlock[] => [richText(passage)];

export function historyCard(history: HistoryPage): Card<Text> {
  const text = `The history of task #${history.task.number}`;
  return [
    { text, blocks: blocksOf(history, rich) },
    { text, blocks: blocksOf(history, plainPassage) },
  ];
}

/** Later pages are the presser's own, so that nobody turns the page under another reader. */
export const historyModal = (history: HistoryPage): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  title: plain('History'),
  close: plain('Close'),
  blocks: blocksOf(history, rich),
});
