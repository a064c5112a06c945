import { In, LessThan } from 'typeorm';
import { ExportTasks, FindTask, ListTasks, TaskSummary } from '#contracts';
import { exportPage, handler } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { viewOf } from './standing.js';
import { task } from './task.js';
import { taskInThread } from './task-in-thread.js';
import { TaskRow } from './task.rows.js';

export const taskQueries = [
  handler(FindTask, async ({ data }, context) => {
    const { get, store } = context;
    if ('thread' in data) return taskInThread(data.thread, context);
    if ('id' in data) {
      const state = await store.load(task, data.id);
      return state && viewOf(data.id, state);
    }
    const where = 'repo' in data ? { repoKey: data.repo.toLowerCase(), branch: data.branch } : data;
    const row = await (await get(LedgerRows).current()).findOneBy(TaskRow, where);
    return row ? viewOf(row.id, row.state) : undefined;
  }),

  handler(ListTasks, async ({ data: { statuses, beforeNumber, ...exact } }, { get }) => {
    const where = {
      ...exact,
      ...(statuses && { status: In(statuses) }),
      ...(beforeNumber !== undefined && { number: LessThan(beforeNumber) }),
    };
    const rows = await (
      await get(LedgerRows).current()
    ).find(TaskRow, { where, order: { sequence: 'DESC' }, take: 100 });
    return rows.map(({ id, state }) => TaskSummary.parse(viewOf(id, state)));
  }),

  handler(ExportTasks, async ({ data: { after } }, { get }) =>
    exportPage(await get(LedgerRows).current(), TaskRow, after, ({ id, state }) => {
      const view = viewOf(id, state);
      const { repo, branch, acceptance, verdict, verdictIsStale } = view;
      const jobs = view.jobs.map(({ jobId, kind, status, reason, sha }) => ({ id: jobId, kind, status, reason, sha }));
      return { ...TaskSummary.parse(view), repo, branch, acceptance, jobs, verdict, verdictIsStale };
    }),
  ),
];
