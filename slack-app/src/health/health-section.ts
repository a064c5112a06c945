import type { KnownBlock } from '@slack/types';
import { ReadHealth, RefreshHealth } from '#contracts';
import type { Context } from '#eventing';
import { HEALTH_LISTS, healthHeading, subjectRow, worstFirst } from '../cards/health.js';
import { listBlocks, pageOf } from '../cards/home.js';
import type { Place } from '../home/place.js';

const ROWS_A_PAGE = 10;

/** Drawing checks nothing, or each redraw would bring the next. */
export async function healthSection(user: string, { send }: Context, { pages }: Place): Promise<KnownBlock[]> {
  const subjects = worstFirst(await send(new ReadHealth({ personId: user })));
  const lists = HEALTH_LISTS.flatMap((list) => {
    const rows = subjects.filter(({ kind }) => kind === list.id);
    const page = pageOf(rows.length, ROWS_A_PAGE, pages[list.id] ?? 0);
    return listBlocks(list, page, rows.slice(page.from, page.to).map(subjectRow));
  });
  return [...healthHeading(subjects), ...lists];
}

export async function refreshHealth(personId: string, { send }: Context): Promise<void> {
  await send(new RefreshHealth({ personId, wait: false }));
}
