import { z } from 'zod';
import { Id, shortSha } from './ids.js';
import type { TaskView, Verdict } from './task.js';

/** A file that decides how a change is judged, and that the change itself touches. */
export const ExamChange = z.object({
  kind: z.enum(['test', 'test set-up', 'instructions']),
  path: z.string(),
  change: z.enum(['added', 'changed', 'deleted']),
  detail: z.string().optional(),
});
export type ExamChange = z.infer<typeof ExamChange>;

export const examChangeLine = ({ kind, path, change, detail }: ExamChange): string =>
  `${path}: ${kind}, ${change}${detail ? ` (${detail})` : ''}`;

/** What a verdict's `findings` text holds. A condition with no `answer` was left unanswered. */
export const Findings = z.object({
  conditions: z.array(
    z.object({ text: z.string(), answer: z.object({ met: z.boolean(), evidence: z.string() }).optional() }),
  ),
  changes: z.array(ExamChange),
  changeCount: z.number(),
  notes: z.string().optional(),
});
export type Findings = z.infer<typeof Findings>;

export const standingOfCondition = ({ answer }: Findings['conditions'][number]): string =>
  answer ? (answer.met ? 'Met' : 'Not met') : 'Not answered';

export const isTestsOnly = ({ result, screenshots }: Pick<Verdict, 'result' | 'screenshots'>): boolean =>
  result !== 'blocked' && !screenshots?.length;

/** Also for a verdict that a later one has replaced. */
export const isStaleIn = (task: TaskView, { jobId, sha }: Pick<Verdict, 'jobId' | 'sha'>): boolean =>
  task.verdict?.jobId === jobId ? task.verdictIsStale : sha !== task.pullRequest?.sha;

const jobNumber = ({ jobs }: TaskView, id: string): number => jobs.findIndex(({ jobId }) => jobId === id) + 1;

export const reportNameOf = (task: TaskView, { jobId, sha }: Pick<Verdict, 'jobId' | 'sha'>): string =>
  `task-${task.number}-${shortSha(sha)}-${jobNumber(task, jobId)}`;

/** Only Adjutant writes in this folder of the shared context. */
export const REPORTS_FOLDER = 'verify/';
export const reportPathOf = (task: TaskView, verdict: Pick<Verdict, 'jobId' | 'sha'>): string =>
  `${REPORTS_FOLDER}${reportNameOf(task, verdict)}.md`;

/** The id of the page that opens at a verifier's report. */
export const reportPageId = (task: TaskView, jobId: string): string => `${task.id}-${jobNumber(task, jobId)}`;

export const screenshotBlob = (projectId: string, id: string): string => `${projectId}/verify/${Id.parse(id)}`;
export const isScreenshotBlob = (name: string): boolean => name.split('/')[1] === 'verify';
