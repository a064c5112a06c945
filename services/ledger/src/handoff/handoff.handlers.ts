import {
  AddTaskFiles,
  ExportHandoffs,
  FileTask,
  FindHandoff,
  GitHubPlace,
  idFrom,
  ListHandoffs,
  MakeHandoff,
  MessageHandoff,
  RecordFollowUp,
  RecordHandoff,
  Refusal,
  type HandoffView,
} from '#contracts';
import { exportPage, handler, type Context } from '#eventing';
import { isDiskLow, LOW_DISK, Settings } from '#platform';
import { LedgerRows } from '../ledger.rows.js';
import { projectOfMember } from '../project/project.queries.js';
import { loadTask } from '../task/load-task.js';
import { viewOf } from '../task/standing.js';
import { task } from '../task/task.js';
import { TaskRow } from '../task/task.rows.js';
import { handoff, objectionToFollowUp } from './handoff.js';
import { HandoffRow, sourceOf } from './handoff.rows.js';

async function loadHandoff(id: string, context: Context): Promise<HandoffView> {
  const state = await context.store.load(handoff, id);
  if (!state) throw new Refusal('unknown-handoff', 'There is no such handoff.');
  return { id, ...state, task: await loadTask(state.taskId, context) };
}

export const handoffHandlers = [
  handler(MakeHandoff, async ({ data: { handoffId, request, files, startsFrom, ...terms } }, context) => {
    const { origin, ...filing } = terms;
    const taskId = idFrom('task', handoffId);
    // A repeat goes through, since its task is already at work.
    if (isDiskLow(context.get(Settings)) && !(await context.store.load(task, taskId))) {
      throw new Refusal('low-disk', LOW_DISK);
    }
    const thread = origin.kind === 'bot' ? origin.thread : undefined;
    const issue = origin.kind === 'issue' ? GitHubPlace.parse(origin) : undefined;
    const conversationId = `handoff-${handoffId}`;
    const { details } = await context.send(
      new FileTask({ ...filing, taskId, thread, issue, conversationId, files, startsFrom, detail: request }),
    );
    await context.store.run(handoff, new RecordHandoff(handoffId, { ...terms, taskId, request: details[0] ?? '' }));
    return loadHandoff(handoffId, context);
  }),

  handler(MessageHandoff, async ({ data: { handoffId, messageId, by, message, question, files } }, context) => {
    const found = await loadHandoff(handoffId, context);
    await projectOfMember(found.projectId, by, context);
    // The text is stored only once a message is accepted, so a repeat is not judged against what has changed since.
    const isRepeat = (await context.texts.find(`${found.projectId}.${messageId}`)) !== undefined;
    const objection = isRepeat ? undefined : objectionToFollowUp(found, question);
    if (objection) throw objection;
    if (files?.length) await context.send(new AddTaskFiles(found.taskId, { lists: files }));
    const stored = await context.texts.put(found.projectId, messageId, message);
    await context.store.run(handoff, new RecordFollowUp(handoffId, { message: stored, by }, messageId));
    return found;
  }),

  handler(FindHandoff, async ({ data }, context) => {
    if ('id' in data) return (await context.store.load(handoff, data.id)) && loadHandoff(data.id, context);
    const row = await (await context.get(LedgerRows).current()).findOneBy(HandoffRow, data);
    return row ? loadHandoff(row.id, context) : undefined;
  }),

  handler(ListHandoffs, async ({ data }, context) => {
    const rows = await context.get(LedgerRows).current();
    const newest = await rows.find(HandoffRow, {
      where: { source: sourceOf(data) },
      order: { sequence: 'DESC' },
      take: 20,
    });
    return Promise.all(newest.map(({ id }) => loadHandoff(id, context)));
  }),

  handler(ExportHandoffs, async ({ data: { after } }, { get }) => {
    const rows = await get(LedgerRows).current();
    return exportPage(rows, HandoffRow, after, async ({ id, followUps, state: { request, ...terms } }) => {
      const { state } = await rows.findOneByOrFail(TaskRow, { id: terms.taskId });
      const { number, status, stage } = viewOf(terms.taskId, state);
      return { id, ...terms, taskNumber: number, status, stage, followUps };
    });
  }),
];
