import { In, Not } from 'typeorm';
import { FINAL_STATUSES, PageTasks, TaskSummary } from '#contracts';
import { handler } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { viewOf } from '../task/standing.js';
import { TaskRow } from '../task/task.rows.js';

export const pageTasks = handler(PageTasks, async ({ data: { projectIds, withClosed, size, ...asked } }, { get }) => {
  const rows = await get(LedgerRows).current();
  const where = { projectId: In(projectIds), ...(!withClosed && { status: Not(In(['done', ...FINAL_STATUSES])) }) };
  const total = await rows.countBy(TaskRow, where);
  const page = Math.min(asked.page, Math.max(0, Math.ceil(total / size) - 1));
  const found = await rows
    .createQueryBuilder(TaskRow, 'task')
    .where(where)
    .orderBy(`(task.state ->> 'priority')::bigint`, 'DESC', 'NULLS LAST')
    .addOrderBy('task.sequence', 'DESC')
    .offset(page * size)
    .limit(size)
    .getMany();
  return { total, page, tasks: found.map(({ id, state }) => TaskSummary.parse(viewOf(id, state))) };
});
