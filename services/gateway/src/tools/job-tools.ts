import { z } from 'zod';
import {
  DispatchJob,
  fenceUntrusted,
  idFrom,
  jobTurn,
  LongText,
  Refusal,
  StopJob,
  type JobKind,
  type TranscriptEntry,
} from '#contracts';
import { SetupSteps, Transcripts } from '#eventing';
import { clip } from '#platform';
import { passOnFiles } from '../files/task-files.js';
import { carryOn, visit } from './carry-on.js';
import { checkMayReadWorkers, noteSlackText } from './github-side.js';
import { ownTask, taskNumber } from './ledger-tools.js';
import { setupLines } from './setup-lines.js';
import { taskReport } from './task-report.js';
import { tool, type Tool } from './tool.js';

// The runtime turns a result above 50 kB into a file, which a coordinator cannot open.
const MAX_TRANSCRIPT = 12_000;
const MAX_ENTRY = 2000;

const dispatchTool = (name: string, kind: JobKind, description: string): Tool =>
  tool({
    name,
    description: `${description} Then end your turn: you get a new one when the job ends.`,
    input: z.object({
      task: taskNumber,
      instructions: LongText.optional().describe('Anything beyond the task itself.'),
    }),
    async run({ task, instructions }, caller) {
      const found = await ownTask(task, caller);
      await noteSlackText(found, instructions, caller);
      await carryOn(found, caller);
      await passOnFiles(found, caller);
      const job = { jobId: idFrom('job', caller.callId), kind, requester: caller.turn.requester, instructions };
      return taskReport(await caller.send(new DispatchJob({ taskId: found.id, ...job })), caller);
    },
  });

const workerStatus = tool({
  name: 'worker_status',
  readOnly: true,
  description: "See a task's engineers and verifiers, its pull request and its verdict.",
  input: z.object({ task: taskNumber }),
  run: async ({ task }, caller) => taskReport(await ownTask(task, caller), caller),
});

function lineOf(entry: TranscriptEntry): string {
  if (entry.kind === 'message') return `said: ${clip(entry.text, MAX_ENTRY)}`;
  if (entry.kind === 'steer') return `was told: ${clip(entry.text, MAX_ENTRY)}`;
  const input = entry.kind === 'tool' ? ` ${clip(entry.input, MAX_ENTRY / 4)}` : '';
  return `${entry.kind} ${entry.name}${input} (${entry.ok ? 'ok' : 'failed'}):\n${entry.output.slice(-MAX_ENTRY)}`;
}

const workerTranscript = tool({
  name: 'worker_transcript',
  readOnly: true,
  description: 'Read the end of what an engineer or verifier did and said.',
  input: z.object({
    task: taskNumber,
    job: z.number().int().min(1).optional().describe('Its number in worker_status. Leave it out for the latest.'),
  }),
  async run(input, caller) {
    const task = await ownTask(input.task, caller);
    const job = task.jobs.at(input.job ? input.job - 1 : -1);
    if (!job) throw new Refusal('unknown-job', `Task #${task.number} has had ${task.jobs.length} jobs.`);
    const runs = await Promise.all(job.runIds.map((id) => caller.get(Transcripts).read(jobTurn(task, job, id))));
    await checkMayReadWorkers(task, caller);
    const steps = await caller.get(SetupSteps).ofJob(task.projectId, job);
    // Jobs from before steps were listed have them only in the transcript.
    const entries = runs.flat().filter(({ kind }) => kind !== 'setup' || !steps.length);
    const rest = entries.map(lineOf).join('\n\n').slice(-MAX_TRANSCRIPT);
    const text = [setupLines(steps), rest].filter(Boolean).join('\n\n');
    if (!text) return `The ${job.kind} has done nothing yet.`;
    return fenceUntrusted(`the ${job.kind}'s transcript`, text);
  },
});

const stopWorker = tool({
  name: 'stop_worker',
  description: "Stop a task's engineer or verifier, and withdraw its cards. You get no turn for this ending.",
  input: z.object({ task: taskNumber }),
  async run({ task }, caller) {
    const found = await ownTask(task, caller);
    await visit(found, caller);
    await caller.send(new StopJob(found.id, {}));
    return taskReport(await ownTask(task, caller), caller);
  },
});

export const jobTools = [
  dispatchTool('dispatch_worker', 'engineer', 'Send an engineer to do a task, or to fix its pull request.'),
  dispatchTool(
    'dispatch_verifier',
    'verifier',
    "Send an independent verifier to check the head of a task's pull request.",
  ),
  workerStatus,
  workerTranscript,
  stopWorker,
];
