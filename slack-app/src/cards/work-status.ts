import { STAGE_LABELS, type Stop, type TaskSummary } from '#contracts';
import type { Card, Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { counted, escaped, link, mention, oneLine } from './text.js';

const COMMANDS_SHOWN = 20;

export interface ThreadStatus {
  agent: string;
  /** Left out for the thread that the answer is in. */
  link?: string;
  /** Set while a turn runs. */
  workingMinutes?: number;
  queued: number;
  paused: number;
  approvals: number;
  questions: number;
  awaitsScreen?: boolean;
  commands: { text: string; minutes: number }[];
}

/** What a command was about. With neither, it was about all of its author's work there. */
interface Scope {
  inThread: boolean;
  bot?: string;
}

export interface Status extends Scope {
  threads: ThreadStatus[];
  /** Threads with work that are not listed. */
  moreThreads: number;
  tasks: Pick<TaskSummary, 'number' | 'title' | 'stage'>[];
  others: string[];
}

const lengthOf = (minutes: number): string => (minutes < 1 ? 'under a minute' : counted(Math.floor(minutes), 'minute'));
const code = (text: string): string => `\`${escaped(oneLine(text).replaceAll('`', 'ˋ'), 120)}\``;

const within = ({ inThread, bot }: Scope): string =>
  inThread ? ' in this thread' : bot ? ` with ${escaped(oneLine(bot), 200)}` : '';

function linesOf(thread: ThreadStatus): string[] {
  const { workingMinutes, queued, paused, approvals, questions, commands } = thread;
  const facts = [
    workingMinutes !== undefined && `Working, for ${lengthOf(workingMinutes)}`,
    queued > 0 && `${counted(queued, 'message')} queued`,
    paused > 0 && `${counted(paused, 'message')} paused at a daily cap`,
    approvals > 0 && `Waiting for you on ${counted(approvals, 'approval')}`,
    questions > 0 && `Waiting for you on ${counted(questions, 'question')}`,
    thread.awaitsScreen && 'Waiting for a person to be done with its screen',
    ...commands
      .slice(0, COMMANDS_SHOWN)
      .map(({ text, minutes }) => `In the background for ${lengthOf(minutes)}: ${code(text)}`),
  ];
  const name = `*${escaped(oneLine(thread.agent), 200)}*`;
  const heading = thread.link ? `${name} in ${link(thread.link, 'this thread')}` : name;
  return [heading, ...facts.flatMap((fact) => (fact ? [`• ${fact}`] : []))];
}

/** Whole lines only, since a cut could break a link. */
function fitting(lines: string[]): string {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length + 1) <= LIMITS.text - 50);
  return [...kept, ...(kept.length < lines.length ? ['There is more than fits here.'] : [])].join('\n');
}

export function statusCard({ threads, moreThreads, tasks, others, ...scope }: Status): Card<Text> {
  const taskLines = tasks.map(
    ({ number, title, stage }) => `• Task ${number}, ${escaped(oneLine(title), 150)}: ${STAGE_LABELS[stage]}`,
  );
  const idle = `Nothing of yours is running or waiting${within(scope)}.`;
  const lines = [
    ...(threads.length || tasks.length ? threads.flatMap(linesOf) : [idle]),
    ...(moreThreads ? [`And ${counted(moreThreads, 'more thread')}.`] : []),
    ...(tasks.length ? ['*Your open tasks*', ...taskLines] : []),
    ...(others.length ? [`There is work here for ${others.slice(0, 10).map(mention).join(', ')}.`] : []),
  ];
  return [{ text: fitting(lines) }];
}

/** For the thread whose work was stopped. */
export function stoppedNotice({ runningId, waitingIds, cardIds, commandIds }: Omit<Stop, 'turn'>): Card<Text> {
  const sentences = [
    runningId ? 'Stopped before I finished.' : 'Stopped.',
    waitingIds.length && `Dropped ${counted(waitingIds.length, 'queued message')}.`,
    cardIds.length && `Withdrew ${counted(cardIds.length, 'card')}.`,
    commandIds.length && `Ended ${counted(commandIds.length, 'background command')}.`,
  ];
  return [{ text: sentences.filter(Boolean).join(' ') }];
}

/** For whoever typed `stop`, unless the notice in that same thread says it all. */
export function stopAnswer(stop: Scope & { conversations: number; tasks: number }): Card<Text> | undefined {
  const { inThread, conversations, tasks } = stop;
  const sentences = [
    !conversations && `I have nothing of yours to stop${within(stop)}.`,
    conversations && !inThread && `Stopped your work${within(stop)} in ${counted(conversations, 'thread')}.`,
    tasks && `Stop does not end a project's tasks, and you have ${tasks} open. To end one, tell me which.`,
  ].filter(Boolean);
  return sentences.length ? [{ text: sentences.join(' ') }] : undefined;
}
