import { addresseeOf, isClosed, ListHandoffs, MessageHandoff, Refusal, threadOfTask } from '#contracts';
import type { BotView, Conversation, TaskView, Thread } from '#contracts';
import type { Context } from '#eventing';
import { bot } from './bot.js';
import { botsOf, findBot } from './bot.queries.js';
import { createChiefOfStaff } from './chief-of-staff.js';

const HOW_TO_CREATE = 'Open my Home tab, press Bots and then New bot';

export interface Addressing {
  /** The author's bots, with the default first. */
  bots: BotView[];
  /** The one whose name the message opens with. */
  named?: BotView;
  /** The message without that name. */
  text: string;
}

export async function addressingOf(author: string, text: string, context: Context): Promise<Addressing> {
  // A first message can overtake the reactor that makes the bot.
  await context.store.run(bot, createChiefOfStaff(author));
  const bots = await botsOf(author, context);
  const addressee = addresseeOf(text, bots);
  return { bots, named: addressee?.bot, text: addressee?.rest ?? text };
}

export function botForNewThread({ named, bots }: Addressing): BotView {
  const chosen = named ?? bots[0];
  if (chosen) return chosen;
  throw new Refusal('no-bot', `You have no bot. ${HOW_TO_CREATE}, and send your message again.`);
}

export async function requireNoOtherNamed(
  { agent }: Conversation,
  { named }: Addressing,
  context: Context,
): Promise<void> {
  if (!named || (agent.kind === 'bot' && agent.botId === named.id)) return;
  const own = agent.kind === 'bot' ? await findBot(agent.botId, context) : undefined;
  const whose = own?.deleted ? `was with ${own.name}` : `stays with ${own?.name ?? "its project's coordinator"}`;
  throw new Refusal(
    'other-bot',
    `This thread ${whose}, so I have not passed that on. To reach ${named.name}, begin a new thread with "${named.name}: …".`,
  );
}

interface Written {
  id: string;
  thread: Thread;
  author: string;
  text: string;
}

/**
 * The task that the message has gone to, if the thread's bot is deleted and had handed it over there. Such a task
 * goes on, and may ask a question in the thread. With no such task, a deleted bot's thread refuses the message.
 */
export async function passedToHandoff(
  { agent }: Conversation,
  { id: messageId, thread, author: by, text: message }: Written,
  context: Context,
): Promise<TaskView | undefined> {
  const own = agent.kind === 'bot' ? await findBot(agent.botId, context) : undefined;
  if (!own?.deleted) return undefined;
  const open = (await context.send(new ListHandoffs({ botId: own.id }))).filter(
    ({ task }) =>
      !isClosed(task.status) && threadOfTask(task)?.channel === thread.channel && threadOfTask(task)?.ts === thread.ts,
  );
  const asking = open.filter(({ task }) => task.question);
  const [only, another] = asking.length ? asking : open;
  if (only && !another && message) {
    await context.send(
      new MessageHandoff({ handoffId: only.id, messageId, by, message, question: only.task.question }),
    );
    return only.task;
  }
  const [next] = await botsOf(by, context);
  const advice = next ? `Begin a new thread to talk to ${next.name}.` : `${HOW_TO_CREATE}.`;
  const tasks = only ? " The tasks it handed over go on: to add to one, mention me in its project's channel." : '';
  throw new Refusal('bot-deleted', `${own.name} has been deleted, so nobody answers in this thread. ${advice}${tasks}`);
}
