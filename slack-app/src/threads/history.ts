import { z } from 'zod';
import { RECEIVED } from '../replies/receipts.js';

const optional = z.string().nullish();

/** A message as Slack lists it. The fields that are not named here are kept, as they would be in its event. */
const Listed = z.looseObject({
  ts: z.string().regex(/^\d+\.\d+$/),
  user: optional,
  bot_id: optional,
  subtype: optional,
  text: z.string().catch(''),
  latest_reply: optional,
  reactions: z.array(z.object({ name: z.string(), users: z.array(z.string()).default([]) })).catch([]),
});
export type Listed = z.infer<typeof Listed>;

const Page = z.object({
  messages: z.array(z.unknown()),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

export const PAGE_SIZE = 200;

/** A `ts` has more digits than a number holds for sure, so its halves are compared apart. */
export function compareTs(a: string, b: string): number {
  const [[aSeconds = 0, aPart = 0], [bSeconds = 0, bPart = 0]] = [a.split('.').map(Number), b.split('.').map(Number)];
  return aSeconds - bSeconds || aPart - bPart;
}

export const hasReceipt = ({ reactions }: Listed, appUser: string): boolean =>
  reactions.some(({ name, users }) => name === RECEIVED && users.includes(appUser));

/** Each page of a listing. One odd message does not hide the others. */
export async function* pagesOf(list: (cursor?: string) => Promise<unknown>): AsyncGenerator<Listed[]> {
  let cursor: string | undefined;
  do {
    const page = Page.parse(await list(cursor));
    yield page.messages.flatMap((message) => Listed.safeParse(message).data ?? []);
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}
