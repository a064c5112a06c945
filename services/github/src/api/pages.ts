import { z } from 'zod';
import type { Answered } from './answers.js';

export const PAGE_SIZE = 100;

type Query = Record<string, string | number>;

type Page<T> = Answered<T[]>;

/** A page's items, which some routes put under a key. */
export const itemsOf = <T>(item: z.ZodType<T>, key?: string): z.ZodType<T[]> =>
  key ? z.preprocess((data) => z.looseObject({}).safeParse(data).data?.[key], z.array(item)) : z.array(item);

/** Only the place in the list is taken from a link, so a token never follows one to another address. */
function nextAfter(query: Query, { data, link }: Page<unknown>, isNumbered: boolean): Query | undefined {
  const next = /<([^>]+)>;\s*rel="next"/.exec(link ?? '')?.[1];
  if (next) {
    return Object.fromEntries([...new URL(next).searchParams].filter(([name]) => /^(page|cursor|after)$/.test(name)));
  }
  // A full last page is unchanged by what is added after it, so its 304 hides the link to the next.
  return isNumbered && data.length === PAGE_SIZE ? { page: Number(query.page ?? 1) + 1 } : undefined;
}

export async function* pagesOf<T>(
  read: (query: Query) => Promise<Page<T>>,
  by: 'number' | 'cursor',
): AsyncGenerator<T[]> {
  let query: Query | undefined = {};
  while (query) {
    const page: Page<T> = await read({ per_page: PAGE_SIZE, ...query });
    yield page.data;
    query = nextAfter(query, page, by === 'number');
  }
}
