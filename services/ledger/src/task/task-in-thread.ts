import { JsonContains } from 'typeorm';
import { isClosed, threadOfTask, type TaskView, type Thread } from '#contracts';
import type { Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { viewOf } from './standing.js';
import { TaskRow } from './task.rows.js';

/** Tasks from before each had a thread of its own may share one. The newest that is open counts then. */
export async function taskInThread({ channel, ts }: Thread, { get }: Context): Promise<TaskView | undefined> {
  const thread = { channel, ts };
  const where = [{ state: JsonContains({ thread }) }, { state: JsonContains({ cardThread: thread }) }];
  const rows = await (await get(LedgerRows).current()).find(TaskRow, { where, order: { sequence: 'DESC' } });
  const here = rows
    .map(({ id, state }) => viewOf(id, state))
    .filter((task) => threadOfTask(task)?.channel === channel && threadOfTask(task)?.ts === ts);
  return here.find(({ status }) => !isClosed(status)) ?? here[0];
}
