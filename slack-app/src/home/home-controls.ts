import { z } from 'zod';
import { parseOrRefuse } from '#contracts';
import type { Context } from '#eventing';
import { NEXT_PAGE, openTab, PREVIOUS_PAGE, TABS, type Tab } from '../cards/home.js';
import type { Controls, Press } from '../controls/controls.js';
import { refreshHealth } from '../health/health-section.js';
import { moveInHome } from './show-home.js';

const PageOfList = z.tuple([z.string().max(100), z.coerce.number().int().min(0)]);

function turnPage({ user, value }: Press, context: Context): Promise<void> {
  const [list, page] = parseOrRefuse(PageOfList, value.split(':'), 'page');
  return moveInHome(user, ({ tab, pages }) => ({ tab, pages: { ...pages, [list]: page } }), context);
}

const switchTo =
  (tab: Tab) =>
  async ({ user }: Press, context: Context): Promise<void> => {
    await moveInHome(user, () => ({ tab, pages: {} }), context);
    if (tab === 'health') await refreshHealth(user, context);
  };

export const homeControls: Controls = {
  buttons: {
    [PREVIOUS_PAGE]: turnPage,
    [NEXT_PAGE]: turnPage,
    ...Object.fromEntries((Object.keys(TABS) as Tab[]).map((tab) => [openTab(tab), switchTo(tab)])),
  },
};
