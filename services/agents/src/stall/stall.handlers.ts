import { ClearStall, FindBot, idFrom, IsOutsider, ListStalls, queueTurn, RecordDismissal, Refusal } from '#contracts';
import { attachmentListOf, heardId, heardRef, textOwnerOf, type Stall, type StallEvent, type Turn } from '#contracts';
import { handler, type Context, type Decider } from '#eventing';
import { AgentsRows } from '../agents.rows.js';
import { StallRow } from './stall.rows.js';

const MOST_LISTED = 100;
const AGAIN =
  'Your last turn failed. Some of it may have been done, so look before you repeat anything. You were asked:';

const stall: Decider<true, RecordDismissal, StallEvent> = {
  name: 'stall',
  decide: (dismissed, { data }) => (dismissed ? [] : [{ type: 'stall.dismissed', data }]),
  evolve: () => true,
};

async function canGoOn({ turn: { agent, requester } }: Stall, { send }: Context): Promise<boolean> {
  if (agent.kind === 'bot') return !(await send(new FindBot({ id: agent.botId })))?.deleted;
  return !(await send(new IsOutsider({ projectId: agent.projectId, personId: requester })));
}

/** The turn may have failed before its agent got the files, or what others had said. */
async function carryOver(failed: Turn, again: Turn, { texts }: Context): Promise<void> {
  const [files, heard] = await Promise.all([
    texts.find(attachmentListOf(failed.prompt).ref),
    texts.find(heardRef(failed)),
  ]);
  const owner = textOwnerOf(again.agent);
  if (files) await texts.put(owner, attachmentListOf(again.prompt).id, files);
  if (heard) await texts.put(owner, heardId(again.id), heard);
}

export const stallHandlers = [
  handler(ListStalls, async ({ data: where }, context) => {
    const rows = await context.get(AgentsRows).current();
    const found = await rows.find(StallRow, { where, order: { sequence: 'DESC' }, take: MOST_LISTED });
    const live = await Promise.all(found.map((row) => canGoOn(row.stall, context)));
    return found.filter((_, index) => live[index]).map((row) => row.stall);
  }),

  handler(ClearStall, async ({ data: { turnId, by, how } }, context) => {
    const { send, store, texts, get } = context;
    const row = await (await get(AgentsRows).current()).findOneBy(StallRow, { turnId, requester: by });
    if (!row || !(await canGoOn(row.stall, context))) throw new Refusal('not-stalled', 'That thread has moved on.');
    const { turn } = row.stall;
    if (how === 'dismiss') {
      await store.run(stall, new RecordDismissal(turnId, { conversationId: row.id, by }));
      return {};
    }
    const id = idFrom('again', turnId);
    const asked = await texts.read(turn.prompt);
    const prompt = await texts.put(
      textOwnerOf(turn.agent),
      id,
      asked.startsWith(AGAIN) ? asked : `${AGAIN}\n\n${asked}`,
    );
    const again = { ...turn, id, prompt, grant: undefined };
    await carryOver(turn, again, context);
    await send(queueTurn(again));
    return {};
  }),
];
