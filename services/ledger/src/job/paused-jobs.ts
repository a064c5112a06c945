import { Raw, type FindOptionsWhere } from 'typeorm';
import { CheckCaps, CountPausedJobs, ResumeJob } from '#contracts';
import { handler, reactor, timer, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { openJobOf } from '../task/standing.js';
import { TaskRow } from '../task/task.rows.js';

const SWEEP_MS = 10_000;

const withPausedJob = (): FindOptionsWhere<TaskRow> => ({
  state: Raw((column) => `${column} @> '{"jobs": [{"status": "waiting", "paused": true}]}'`),
});

async function resumeThoseUnderTheirCaps({ get, send }: Context): Promise<ResumeJob[]> {
  const rows = await (
    await get(LedgerRows).current()
  ).find(TaskRow, { where: withPausedJob(), order: { sequence: 'ASC' } });
  const orders: ResumeJob[] = [];
  for (const { id: taskId, projectId, state: task } of rows) {
    const job = openJobOf(task);
    const runId = job?.runIds.at(-1);
    if (!job || !runId || (await send(new CheckCaps({ personId: job.requester, projectId })))) continue;
    orders.push(new ResumeJob(taskId, { runId }, `resume-${runId}`));
  }
  return orders;
}

export const resumeJobsWhenCapsChange = reactor('resume-jobs-when-caps-change', {
  'caps.changed': (_event, context) => resumeThoseUnderTheirCaps(context),
  'caps.raised': (_event, context) => resumeThoseUnderTheirCaps(context),
  // The cap may have been raised while the job was still being paused.
  'task.job-paused': (_event, context) => resumeThoseUnderTheirCaps(context),
});

export const resumeJobsOnANewDay = timer('resume-jobs-on-a-new-day', SWEEP_MS, (_now, context) =>
  resumeThoseUnderTheirCaps(context),
);

export const countPausedJobs = handler(CountPausedJobs, async (_query, { get }) =>
  (await get(LedgerRows).current()).countBy(TaskRow, withPausedJob()),
);
