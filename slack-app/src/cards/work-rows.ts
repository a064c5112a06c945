import type { KnownBlock } from '@slack/types';
import { clip } from '#platform';
import { button, buttons, richText, section } from './blocks.js';
import { escaped, link, oneLine } from './text.js';

export const WORK_ACTIONS = { again: 'stall.try-again', dismiss: 'stall.dismiss', stop: 'work.stop' } as const;

/** A turn, by who runs it and what it was asked. */
export interface ListedTurn {
  id: string;
  speaker: string;
  asked: string;
  link?: string;
}

const headline = ({ speaker, asked, link: url }: ListedTurn): string =>
  `*${link(url, escaped(oneLine(speaker), 300))}*  ${escaped(oneLine(asked), 200)}`;

export const stallRow = (turn: ListedTurn, reason: string): KnownBlock[] => [
  section(`${headline(turn)}\n:warning: This did not finish`),
  ...(reason.trim() ? [richText({ quote: clip(reason, 400) })] : []),
  buttons(
    button('Try again', WORK_ACTIONS.again, { value: turn.id }),
    button('Dismiss', WORK_ACTIONS.dismiss, { value: turn.id }),
  ),
];

const TURN_STATES = { running: 'Working', queued: 'Queued', paused: 'Paused at a daily cap' };

/** `stops` is the conversation that its Stop button ends. */
export function runningRow(turn: ListedTurn, state: keyof typeof TURN_STATES, stops?: string): KnownBlock[] {
  const row = section(`${headline(turn)}\n${TURN_STATES[state]}`);
  return [stops ? ({ ...row, accessory: button('Stop', WORK_ACTIONS.stop, { value: stops }) } as KnownBlock) : row];
}
