import { LessThanOrEqual } from 'typeorm';
import { EndBackgroundCommand, FindBot, idFrom, queueTurn, textOwnerOf, type Message } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { Settings } from '#platform';
import { leaveNews } from '../news/news.js';
import { commandsWhere } from './background.queries.js';
import { turnAfter } from './turn-after.js';

const lostNews = (command: string): string =>
  `A background command of yours was lost, because your computer stopped. It no longer runs, and may not have finished. Start it again only if it is still needed.\nCommand: ${command}`;

async function loseCommands({ streamId: computerId, time }: Recorded, context: Context): Promise<Message[]> {
  // The computer may have started again, and begun others, by the time that this runs.
  const lost = await commandsWhere({ computerId, recordedAt: LessThanOrEqual(new Date(time)) }, context);
  return lost.map(({ id }) => new EndBackgroundCommand(id, { how: 'lost' }));
}

async function tellAgent(ended: Recorded<'background.ended'>, context: Context): Promise<Message[]> {
  const { turn, how, report, text, startedAt } = ended.data;
  const { send, texts, get } = context;
  if (how === 'heard' || how === 'stopped' || turn.agent.kind !== 'bot') return [];
  const bot = await send(new FindBot({ id: turn.agent.botId }));
  if (bot?.deleted) return [];

  const id = idFrom('background-outcome', ended.streamId);
  const words = report ? await texts.read(report) : lostNews(await texts.read(text));
  const isYoung = Date.parse(ended.time) - Date.parse(startedAt) < get(Settings).backgroundSeconds * 1000;
  // Nobody waits for an old command, and waking for one would undo the idle stop that lost it.
  if (bot?.stopped || (how === 'lost' && !isYoung)) {
    await leaveNews(turn, id, words, context);
    return [];
  }
  return [queueTurn(turnAfter(turn, id, report ?? (await texts.put(textOwnerOf(turn.agent), id, words))))];
}

export const followBackgroundCommands = reactor('follow-background-commands', {
  'computer.stopped': loseCommands,
  'computer.removed': loseCommands,
  'background.ended': tellAgent,
});
