import type { KnownBlock } from '@slack/types';
import { button, buttons, context, header, section } from './blocks.js';

export const TABS = {
  needs: 'Needs you',
  bots: 'Bots',
  projects: 'Projects',
  plans: 'Plans',
  tools: 'Tools',
  health: 'Health',
  settings: 'Settings',
} as const;
export type Tab = keyof typeof TABS;

export const openTab = (tab: string): string => `home.tab.${tab}`;
export const PREVIOUS_PAGE = 'home.previous-page';
export const NEXT_PAGE = 'home.next-page';

export const ROW_BLOCKS = 3;
/** A divider, a title, the pager and a footer. */
const FRAME_BLOCKS = 4;
const MOST_ROWS = 10;

const ABOUT =
  "Ask for a change in the Messages tab, or mention me in a project's channel. It comes back as a draft pull " +
  'request that a second agent has checked at that exact commit. Nothing is pushed until you approve it.';

export const aboutBlocks = (): KnownBlock[] => [{ type: 'divider' }, context(ABOUT)];

export const tabBar = (shown: Tab): KnownBlock =>
  buttons(
    ...Object.entries(TABS).map(([tab, label]) =>
      button(label, openTab(tab), tab === shown ? { style: 'primary' } : {}),
    ),
  );

/** How many rows each of these lists may show, so that together they keep within `room` blocks. */
export const rowsPerPage = (lists: number, room: number): number =>
  Math.max(1, Math.min(MOST_ROWS, Math.floor((room / lists - FRAME_BLOCKS) / ROW_BLOCKS)));

export interface Page {
  /** From zero. */
  number: number;
  from: number;
  to: number;
  total: number;
}

/** A page that no longer exists gives way to the last. */
export function pageOf(total: number, size: number, wanted: number): Page {
  const number = Math.max(0, Math.min(wanted, Math.ceil(total / size) - 1));
  return { number, from: number * size, to: Math.min(total, (number + 1) * size), total };
}

function pager(listId: string, { number, from, to, total }: Page): KnownBlock[] {
  const turns = [
    ...(from > 0 ? [button('Previous', PREVIOUS_PAGE, { value: `${listId}:${number - 1}` })] : []),
    ...(to < total ? [button('Next', NEXT_PAGE, { value: `${listId}:${number + 1}` })] : []),
  ];
  return turns.length ? [buttons(...turns)] : [];
}

interface Heading {
  id: string;
  title: string;
  empty?: string;
  footer?: KnownBlock;
}

export function listBlocks({ id, title, empty, footer }: Heading, page: Page, rows: KnownBlock[][]): KnownBlock[] {
  const { from, to, total } = page;
  if (!total && !empty) return [];
  return [
    { type: 'divider' },
    header(to - from < total ? `${title} · ${from + 1} to ${to} of ${total}` : title),
    ...(total ? rows.flat() : [context(empty ?? '')]),
    ...pager(id, page),
    ...(footer ? [footer] : []),
  ];
}

export const unavailableBlocks = (): KnownBlock[] => [
  section(':warning: This part could not be loaded. Open App Home again in a moment.'),
];
