import { FindApproval, type ApprovalView } from './approval.js';
import type { GitHubPlace } from './issue.js';
import type { Task } from './task.js';
import { messagesIn, type TranscriptEntry } from './transcript.js';

type Send = (query: FindApproval) => Promise<ApprovalView | undefined>;

/** Whether words from Slack may be in the task, or in anything that its engineers and verifiers say. It never goes back. */
export async function hasHeardSlack(task: Task, send: Send): Promise<boolean> {
  if (!task.issue || task.toldInSlack || task.files?.length || task.jobs.some(({ steered }) => steered)) return true;
  const cards = await Promise.all([...task.openCards, ...task.closedCards].map((id) => send(new FindApproval({ id }))));
  return cards.some((card) => card?.reply);
}

export const WITHHELD = '(withheld, since it may hold words from Slack)';

/** The task as a conversation that answers on GitHub may know it. */
export async function asKnownOnGitHub<T extends Task>(task: T, send: Send): Promise<T> {
  if (!(await hasHeardSlack(task, send))) return task;
  const { question, verdict, unpushed } = task;
  return {
    ...task,
    title: WITHHELD,
    acceptance: undefined,
    question: question && WITHHELD,
    verdict: verdict && { ...verdict, summary: WITHHELD },
    unpushed: unpushed && { reason: WITHHELD },
  };
}

/** Where the conversation about a task that was asked for on GitHub now stands. */
export const placeOf = ({ issue, mentionedIn }: Pick<Task, 'issue' | 'mentionedIn'>): GitHubPlace | undefined =>
  issue && (mentionedIn?.at(-1) ?? issue);

export const POST_ANSWER = 'post_answer';

const callsOf = (transcript: TranscriptEntry[], ...names: string[]): { input: string }[] =>
  transcript.flatMap((entry) => (entry.kind === 'tool' && entry.ok && names.includes(entry.name) ? [entry] : []));

export const hasPostedAnswer = (transcript: TranscriptEntry[]): boolean => callsOf(transcript, POST_ANSWER).length > 0;

/** What a coordinator wrote is its answer, unless it only went with a job, a question or an answer already posted. */
export function answerIn(transcript: TranscriptEntry[]): string | undefined {
  const acted = callsOf(transcript, POST_ANSWER, 'dispatch_worker', 'dispatch_verifier').length > 0;
  const asked = callsOf(transcript, 'update_task').some(({ input }) => /"question": ?"/.test(input));
  return (!acted && !asked && messagesIn(transcript).join('\n\n').trim()) || undefined;
}

export const hasAnswered = (transcript: TranscriptEntry[]): boolean =>
  answerIn(transcript) !== undefined || hasPostedAnswer(transcript);
