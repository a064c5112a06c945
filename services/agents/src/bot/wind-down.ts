import { LessThan } from 'typeorm';
import {
  botComputer,
  endTurn,
  FindApproval,
  idFrom,
  RetireComputer,
  StopComputer,
  WithdrawApproval,
  type Message,
} from '#contracts';
import { Blobs, type Context } from '#eventing';
import { leaveNews } from '../news/news.js';
import { bot } from './bot.js';
import { BotComputerRow, BotRows, OpenCardRow, OpenTurnRow } from './bot.rows.js';

const STOPPED = 'This bot was stopped from App Home.';
export const DELETED = 'This bot was deleted.';
const STOP_NEWS =
  'Before this message, your owner stopped you and switched your computer off. A step may be half done, and any card ' +
  'of yours that was open was withdrawn. Do not take that work up again unless you are asked to.';

/** Ends the turns and withdraws the cards that the log held before `sequence`. */
async function endWork(botId: string, reason: string, sequence: number, { get }: Context): Promise<Message[]> {
  const rows = await get(BotRows).current();
  const where = { botId, sequence: LessThan(sequence) };
  // The running ones go last, since the end of one lets the next start.
  const turns = await rows.find(OpenTurnRow, { where, order: { running: 'ASC' } });
  const cards = await rows.findBy(OpenCardRow, where);
  return [
    ...turns.map(({ turn }) => endTurn(turn, { status: 'stopped', reason })),
    ...cards.map(({ id }) => new WithdrawApproval(id, { reason, quiet: true })),
  ];
}

/** Or an agent would go on waiting for the outcome of a card that is gone. */
async function tellAgents(botId: string, sequence: number, context: Context): Promise<void> {
  const rows = await context.get(BotRows).current();
  const where = { botId, sequence: LessThan(sequence) };
  const cards = await rows.findBy(OpenCardRow, where);
  const cutOff = [
    ...(await rows.findBy(OpenTurnRow, { ...where, running: true })),
    ...(await Promise.all(cards.map(({ id }) => context.send(new FindApproval({ id }))))),
  ];
  // The id is the same for all of a conversation's, so each is told once.
  for (const one of cutOff) if (one) await leaveNews(one.turn, idFrom('bot-stop', sequence), STOP_NEWS, context);
}

/** Spares whatever came after the stop at `sequence`, so that seeing it late or twice does no harm. */
export async function ordersToStop(botId: string, sequence: number, context: Context): Promise<Message[]> {
  await tellAgents(botId, sequence, context);
  const endings = await endWork(botId, STOPPED, sequence, context);
  if (!(await context.store.load(bot, botId))?.stopped) return endings;
  const rows = await context.get(BotRows).current();
  const later = (await rows.findBy(OpenTurnRow, { botId })).filter((row) => row.sequence > sequence);
  const computers = await rows.findBy(BotComputerRow, { botId });
  const unneeded = computers.filter(({ id }) => !later.some(({ turn }) => turn.computerId === id));
  return [...endings, ...unneeded.map(({ id }) => new StopComputer(id, { reason: STOPPED }))];
}

export async function ordersToDelete(botId: string, keepFiles: boolean, context: Context): Promise<Message[]> {
  const computers = await (await context.get(BotRows).current()).findBy(BotComputerRow, { botId });
  return [
    ...(await endWork(botId, DELETED, Number.MAX_SAFE_INTEGER, context)),
    ...computers.map(({ id }) => new RetireComputer(id, { keepDisk: keepFiles && id === botComputer(botId) })),
  ];
}

/** Deletes what is filed under a bot or project. */
export async function purge(keeper: string, { texts, get }: Context): Promise<void> {
  await texts.purge(keeper);
  await get(Blobs).purge(keeper);
}
