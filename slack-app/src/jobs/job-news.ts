import {
  configOfJob,
  FindConversation,
  FindTask,
  idFrom,
  jobTurn,
  messagesIn,
  type Job,
  type TaskView,
  type Turn,
} from '#contracts';
import { Transcripts, type Context, type Recorded } from '#eventing';
import { mcpStepName } from '#worker-protocol';
import type { Card } from '../cards/blocks.js';
import { jobInterrupted, serverFailed, steerPassedOn, steersUnread } from '../cards/job-notices.js';
import { replyCard } from '../cards/notices.js';
import { roundNews } from '../cards/readiness.js';
import { Outbox } from '../outbox/outbox.js';
import { partsOf } from '../replies/markdown.js';
import { STEERED } from '../replies/receipts.js';
import { voiceOf } from '../replies/speaker.js';
import { Slack } from '../slack/slack.js';
import { TaskCards } from '../tasks/task-cards.js';

/** The page of the job has the rest. */
const MAX_REPORT_PARTS = 4;

interface Subject {
  task: TaskView;
  job: Job;
  /** The job's latest. */
  turn: Turn;
}

/** Redraws the task's card, as any of its events does, and then has `tell` add to its thread. */
const about =
  <E extends { streamId: string; data: { jobId: string } }>(
    tell: (event: E, subject: Subject, context: Context) => Promise<unknown>,
  ) =>
  async (event: E, context: Context): Promise<void> => {
    await context.get(TaskCards).update(event.streamId);
    const task = await context.send(new FindTask({ id: event.streamId }));
    const job = task?.jobs.find(({ jobId }) => jobId === event.data.jobId);
    const runId = job?.runIds.at(-1);
    if (!task || !job || !runId || task.deletedProject) return;
    await tell(event, { task, job, turn: jobTurn(task, job, runId) }, context);
  };

async function post(id: string, turn: Turn, card: Card, context: Context, voice = {}): Promise<void> {
  await context.get(Outbox).postOnce(id, { ...(await context.get(TaskCards).audienceOf(turn)), ...voice }, card);
}

/** A push speaks for itself, in its cards. Without one the report is the result, and after a reply it is the answer. */
async function showReport({ job, turn }: Subject, context: Context): Promise<void> {
  if (job.kind !== 'engineer' || job.status !== 'finished' || (job.pushed && !job.steered)) return;
  const report = messagesIn(await context.get(Transcripts).read(turn)).at(-1) ?? '';
  const voice = await voiceOf(turn.agent, context);
  const parts = partsOf(report);
  for (const [index, part] of parts.slice(0, MAX_REPORT_PARTS).entries()) {
    const cut = index === MAX_REPORT_PARTS - 1 && parts.length > MAX_REPORT_PARTS;
    const card = replyCard(part, cut ? "The job's transcript has the rest." : undefined);
    await post(idFrom('job-report', job.jobId, index), turn, card, context, voice);
  }
}

export const jobNews = {
  'task.job-added': about<Recorded<'task.job-added'>>(async (_event, { task, job, turn }, context) => {
    const news = roundNews(task, job.jobId);
    if (news) await post(idFrom('round-begun', job.jobId), turn, [news], context);
  }),

  'task.steer-added': about<Recorded<'task.steer-added'>>(async ({ data: { steer } }, { task, job }, context) => {
    if (!steer.thread) return;
    const to = { channel: steer.thread.channel, threadTs: steer.thread.ts, person: steer.by };
    const direct = (await context.send(new FindConversation(steer.thread)))?.agent.kind === 'bot';
    // Once a job and person. After that the reaction says it.
    const id = idFrom('steer-passed-on', job.jobId, steer.by);
    await context.get(Outbox).postOnce(id, to, [steerPassedOn(task.number, { direct })]);
  }),

  'task.steer-taken': async ({ data: { steer } }: Recorded<'task.steer-taken'>, { get }: Context): Promise<void> => {
    if (!steer.thread || !steer.ts) return;
    const reaction = { channel: steer.thread.channel, timestamp: steer.ts, name: STEERED };
    await get(Slack).ifAllowed(({ reactions }) => reactions.add(reaction));
  },

  'task.job-interrupted': about<Recorded<'task.job-interrupted'>>(({ data }, { task, job, turn }, context) =>
    post(
      idFrom('job-interrupted', job.jobId, data.attempt),
      turn,
      [jobInterrupted(task.number, data.attempt)],
      context,
    ),
  ),

  'task.run-ended': about<Recorded<'task.run-ended'>>(async ({ data: { runId } }, { task, job, turn }, context) => {
    for (const entry of await context.get(Transcripts).read(jobTurn(task, job, runId))) {
      if (entry.kind !== 'setup' || entry.ok) continue;
      // The names come from the config, so that a computer cannot fill the thread.
      const { mcp } = await configOfJob(job, context.texts);
      if (!Object.keys(mcp).some((name) => mcpStepName(name) === entry.name)) continue;
      await post(
        idFrom('server-failed', job.jobId, entry.name),
        turn,
        [serverFailed(entry.name, entry.output)],
        context,
      );
    }
  }),

  'task.job-ended': about<Recorded<'task.job-ended'>>(async (_event, subject, context) => {
    const { task, job, turn } = subject;
    await showReport(subject, context);
    const unread = job.steers?.length;
    if (unread) await post(idFrom('steers-unread', job.jobId), turn, [steersUnread(task.number, unread)], context);
  }),
};
