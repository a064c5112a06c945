import { ApprovalEvent, BotEvent, FindApproval, FindBot, FindOwnerOfComputer, FindTask } from '#contracts';
import { RosterEvent, TaskEvent, TimetableEvent, type Turn } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import { deputiesFor } from '../approvals/follow-ups.js';
import { Redraws } from './redraws.js';

type Whose = (id: string, context: Context) => Promise<string | undefined>;

const redraw =
  (whose: Whose) =>
  async ({ streamId }: Recorded, context: Context): Promise<void> =>
    context.get(Redraws).request(await whose(streamId, context));

const forTurn = ({ data }: { data: { turn: Turn } }, { get }: Context): void =>
  get(Redraws).request(data.turn.requester);
async function forCard({ streamId: id }: Recorded, context: Context): Promise<void> {
  const card = await context.send(new FindApproval({ id }));
  if (!card) return;
  for (const user of [card.turn.requester, ...(await deputiesFor(card, context))]) context.get(Redraws).request(user);
}
const forDeputy = ({ data }: { data: { personId: string } }, { get }: Context): void =>
  get(Redraws).request(data.personId);
const forTask = redraw(async (id, { send }) => (await send(new FindTask({ id })))?.requester);
const forBot = redraw(async (id, { send }) => (await send(new FindBot({ id })))?.owner);
const forComputer = redraw((computerId, { send }) => send(new FindOwnerOfComputer({ computerId })));

export const redrawHomes = reactor('redraw-homes', {
  'lane.turn-queued': forTurn,
  'lane.turn-started': forTurn,
  'lane.turn-paused': forTurn,
  'lane.turn-ended': forTurn,
  'computer.started': forComputer,
  'computer.start-failed': forComputer,
  'computer.stopped': forComputer,
  'workspace.deputy-named': forDeputy,
  'workspace.deputy-removed': forDeputy,
  ...onEvery(ApprovalEvent, forCard),
  ...onEvery(TaskEvent, forTask),
  ...onEvery(BotEvent, forBot),
  ...onEvery(TimetableEvent, forBot),
  ...onEvery(RosterEvent, ({ data }, { get }: Context) => get(Redraws).request(data.owner)),
});
