import { FindWork, type Turn, type Work } from '#contracts';
import type { Context } from '#eventing';
import { statusCard, type ThreadStatus } from '../cards/work-status.js';
import { linkToMessage } from '../home/link.js';
import { voiceOf } from '../replies/speaker.js';
import { openTasksIn, scopeOf } from './scope.js';
import type { TypedCommand } from './typed-command.js';

const THREADS_SHOWN = 10;

const minutesSince = (time?: string): number => (time ? (Date.now() - Date.parse(time)) / 60_000 : 0);

async function statusOf({ conversationId, agent }: Turn, work: Work, context: Context): Promise<ThreadStatus> {
  const isHere = ({ turn }: { turn: Turn }): boolean => turn.conversationId === conversationId;
  const [turns, cards] = [work.turns.filter(isHere), work.cards.filter(isHere)];
  const running = turns.find(({ state }) => state === 'running');
  const commands = work.commands.filter(isHere).map(async ({ text, startedAt }) => ({
    text: await context.texts.read(text),
    minutes: minutesSince(startedAt),
  }));
  return {
    agent: (await voiceOf(agent, context)).speaker,
    workingMinutes: running && minutesSince(running.startedAt),
    queued: turns.filter(({ state }) => state === 'queued').length,
    paused: turns.filter(({ state }) => state === 'paused').length,
    approvals: cards.filter(({ isQuestion, isAboutScreen }) => !isQuestion && !isAboutScreen).length,
    questions: cards.filter(({ isQuestion }) => isQuestion).length,
    awaitsScreen: cards.some(({ isAboutScreen }) => isAboutScreen),
    commands: await Promise.all(commands),
  };
}

export const status: TypedCommand = {
  word: 'status',
  help: 'Shows what runs or waits for you in this thread. As a new direct message, in all your threads.',
  async run(invocation, context) {
    const scope = scopeOf(invocation);
    const inThread = Boolean(scope.threadTs);
    const [work, tasks] = await Promise.all([context.send(new FindWork(scope)), openTasksIn(scope, context)]);
    const items = [...work.turns, ...work.cards, ...work.commands];
    const conversations = [...new Map(items.map(({ turn }) => [turn.conversationId, turn])).values()];
    const threads = await Promise.all(
      conversations.slice(0, THREADS_SHOWN).map(async (turn) => ({
        ...(await statusOf(turn, work, context)),
        link: !inThread && turn.audience.kind === 'thread' ? await linkToMessage(turn.audience, context) : undefined,
      })),
    );
    const moreThreads = conversations.length - threads.length;
    return statusCard({ inThread, bot: invocation.bot?.name, threads, moreThreads, tasks, others: work.others });
  },
};
