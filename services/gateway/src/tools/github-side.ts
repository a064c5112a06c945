import { z } from 'zod';
import { FindTask, hasHeardSlack, idFrom, issueIdOf, LongText, NoteSlackText, POST_ANSWER } from '#contracts';
import { Refusal, taskOf, WantNotice, type TaskView, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { agentOf, tool, type Caller } from './tool.js';

/** For a tool that reaches beyond one task, where there may be words from Slack. */
export const inSlack = ({ github }: Turn): boolean => !github;

export function checkWithinReach(task: TaskView | undefined, turn: Turn): void {
  if (!turn.github) return;
  if (!task || task.id !== taskOf(turn)) throw new Refusal('other-task', 'On GitHub you see only your own task.');
  if (task.halted) throw new Refusal('halted', 'A member has stopped this task. End your turn.');
}

/** Called before the words are stored, so that the task is never seen with them and without the mark. */
export async function noteSlackText(task: TaskView, words: unknown, { turn, send }: Caller): Promise<void> {
  if (words && task.issue && !turn.github) await send(new NoteSlackText(task.id, {}));
}

/** Called after they were read, since a reply in Slack may come at any moment. */
export async function checkMayReadWorkers({ id }: TaskView, { turn, send }: Caller): Promise<void> {
  const task = turn.github && (await send(new FindTask({ id })));
  if (task && (await hasHeardSlack(task, send))) {
    throw new Refusal(
      'heard-slack',
      "This task's workers have had words from Slack or a connector, so what they say stays in Slack.",
    );
  }
}

export const postAnswer = tool({
  name: POST_ANSWER,
  description:
    'Answer on GitHub in a turn in which you also dispatch a job or ask a question. A second call replaces the first.',
  input: z.object({ text: LongText.describe('Markdown.') }),
  offeredTo: (turn) => !inSlack(turn),
  async run({ text }, { turn, callId, send, texts }) {
    if (!turn.github) throw new Error('A turn in Slack was given a tool for GitHub');
    const { repo, issue, threadId } = turn.github;
    const words = await texts.put(agentOf(turn, 'coordinator').projectId, idFrom('answer', callId), text);
    const notice = { kind: 'answer', id: turn.id, text: words } as const;
    await send(new WantNotice(issueIdOf(turn.github), { repo, issue, threadId, notice }));
    return 'It is on its way.';
  },
});

export async function aboutGitHub(turn: Turn, { send }: Context): Promise<string | undefined> {
  const id = turn.agent.kind === 'coordinator' && turn.github && taskOf(turn);
  const task = id && (await send(new FindTask({ id })));
  if (!task) return undefined;
  return [
    `This conversation is on GitHub, where anyone who can see the repo reads it. You see only task ${task.number}, ` +
      `which is ${task.status}.`,
    'What you write in this turn is posted there as your answer, so write nothing else. If you dispatch a job or ' +
      `set a question, it is not posted: a status comment shows the work, and ${POST_ANSWER} says anything more.`,
    'A question that needs no change you just answer, after reading the code or hearing from an engineer. A task ' +
      'with no change then closes by itself. To ask something yourself, use needs_input, which posts your question.',
    'Write "task 3", since #3 means an issue there.',
    (await hasHeardSlack(task, send)) &&
      "This task has had words from Slack or a connector. Those and the workers' reports are kept from you, and " +
        'the workers have all of it. If an answer is in a report, say that it is in Slack.',
  ]
    .filter(Boolean)
    .join(' ');
}
