import type { KnownBlock } from '@slack/types';
import { FindPerson, ReadWriting } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { aboutBlocks, listBlocks, pageOf, rowsPerPage, tabBar, unavailableBlocks, type Tab } from '../cards/home.js';
import { writingBlocks } from '../cards/writing.js';
import { healthSection } from '../health/health-section.js';
import { modelsSection } from '../models/models-section.js';
import { accountSection } from '../sign-in/account.js';
import { usageSection } from '../usage/usage-section.js';
import { workspacesSection } from '../workspaces/workspaces-section.js';
import { writingSection } from '../writing/writing-section.js';
import type { HomeList } from './list.js';
import { BOT_LISTS, PLAN_LISTS, PROJECT_LISTS, TOOL_LISTS, WORK_LISTS } from './lists.js';
import type { Place } from './place.js';

const log = logger('slack');

type Section = (user: string, context: Context, place: Place) => Promise<KnownBlock[]>;

/** Of Slack's hundred blocks, what the tab bar, the warnings and the closing line leave. */
const ROOM_FOR_LISTS = 88;

const paged = (lists: HomeList[]): Section[] =>
  lists.map((list) => async (user, context, { pages }) => {
    const rows = await list.rows(user, context);
    const page = pageOf(rows.length, rowsPerPage(lists.length, ROOM_FOR_LISTS), pages[list.id] ?? 0);
    return listBlocks(list, page, await Promise.all(rows.slice(page.from, page.to).map(async (row) => row())));
  });

const ifSignedOut: Section = async (user, context) =>
  (await context.send(new FindPerson({ id: user })))?.github ? [] : accountSection(user, context);

const ifPaused: Section = async (_user, { send }) => {
  const writing = await send(new ReadWriting({}));
  return writing?.paused ? writingBlocks(writing) : [];
};

const SECTIONS: Record<Tab, Section[]> = {
  needs: [ifSignedOut, ifPaused, ...paged(WORK_LISTS), async () => aboutBlocks()],
  bots: [ifSignedOut, ...paged(BOT_LISTS)],
  projects: [ifSignedOut, ...paged(PROJECT_LISTS)],
  plans: [ifSignedOut, ...paged(PLAN_LISTS)],
  tools: [ifSignedOut, ...paged(TOOL_LISTS)],
  health: [ifSignedOut, healthSection],
  settings: [accountSection, workspacesSection, modelsSection, usageSection, writingSection],
};

/** A section whose service is down says so, and the others are still shown. */
export async function homeBlocks(user: string, place: Place, context: Context): Promise<KnownBlock[]> {
  const sections = SECTIONS[place.tab].map((section) =>
    section(user, context, place).catch((error: unknown) => {
      log.warn({ user }, `A part of App Home could not be drawn: ${messageOf(error)}`);
      return unavailableBlocks();
    }),
  );
  return [tabBar(place.tab), ...(await Promise.all(sections)).flat()];
}
