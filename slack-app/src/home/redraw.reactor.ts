import { ApprovalEvent, BotEvent, FindApproval, FindBot, FindOwnerOfComputer, FindTask } from '#contracts';
import { RosterEvent, TaskEvent, TimetableEvent, type Turn } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import { Redraws } from './redraws.js';

type Whose = (id: string, context: Context) => Promise<string | undefined>;

const redraw =
  (whose: Whose) =>
  async ({ streamId }: Recorded, context: Context): Promise<void> =>
    context.get(Redraws).request(await whose(streamId, context));

const forTurn = ({ data }: { data: { turn: Turn } }, { get }: Context): void =>
  get(Redraws).request(data.turn.requester);
const forCard = redraw(async (id, { send }) => (await send(new FindApproval({ id })))?.turn.requester);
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
  ...onEvery(ApprovalEvent, forCard),
  ...onEvery(TaskEvent, forTask),
  ...onEvery(BotEvent, forBot),
  ...onEvery(TimetableEvent, forBot),
  ...onEvery(RosterEvent, ({ data }, { get }: Context) => get(Redraws).request(data.owner)),
});
