import { FindProject, FindTaskUsage, FindTurnsUsage, ListBotPulls, ListTasksNumbered } from '#contracts';
import { ReadPullReceipt, ReadTaskHistory, Refusal, type PullReceipt } from '#contracts';
import { handler, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { allProjects } from '../project/project.queries.js';
import { TaskRow } from '../task/task.rows.js';
import { branchKeysOf, KEYS } from './keys.js';
import { loadStory, reader } from './load-story.js';
import { botReceipt, lifeOfBranch, openingsIn, taskReceipt } from './receipt.js';
import { ofType, taskAfter } from './story.js';
import { timelineOf } from './timeline.js';
import { TimelineRows } from './timeline.rows.js';

type Found = { repo: string; number: number; receipt: PullReceipt } | undefined;

async function receiptOfTask(taskId: string, context: Context): Promise<Found> {
  const story = await loadStory(KEYS.task(taskId), await reader(context));
  const task = taskAfter(story.events);
  const facts = task && taskReceipt(story, taskId, task);
  if (!facts || !task.pullRequest) return undefined;
  const usage = await context.send(new FindTaskUsage({ taskId }));
  return { repo: task.repo, number: task.pullRequest.number, receipt: { ...facts, usage } };
}

async function receiptOfCard(cardId: string, context: Context): Promise<Found> {
  const read = await reader(context);
  const [request] = ofType(await read([KEYS.card(cardId)]), 'approval.requested');
  const [key] = request ? branchKeysOf(request.data.action) : [];
  if (!key) return undefined;
  const whole = await loadStory(key, read);
  const opening = openingsIn(whole).find((one) => one.cardId === cardId);
  if (!opening) return undefined;
  const story = lifeOfBranch(whole, opening);
  const facts = botReceipt(story, opening);
  if (!facts) return undefined;
  const turnIds = ofType(story.events, 'approval.requested').map(({ data }) => data.turn.id);
  const usage = await context.send(new FindTurnsUsage({ turnIds }));
  return { repo: opening.draft.repo, number: opening.number, receipt: { ...facts, usage } };
}

export const historyProviders = [
  TimelineRows,

  handler(ReadTaskHistory, async ({ data: { taskId, skip, take } }, context) => {
    const story = await loadStory(KEYS.task(taskId), await reader(context));
    const task = taskAfter(story.events);
    const project = task && (await context.send(new FindProject({ id: task.projectId })));
    if (!project) throw new Refusal('unknown-task', 'There is no such task.');
    const { number, title, repo, projectId, status, pullRequest } = task;
    const entries = timelineOf(story);
    return {
      task: {
        id: taskId,
        number,
        title,
        repo,
        projectId,
        project: project.name,
        status,
        pullRequest: pullRequest?.url,
      },
      usage: await context.send(new FindTaskUsage({ taskId })),
      total: entries.length,
      entries: entries.slice(skip, skip + take),
    };
  }),

  handler(ListTasksNumbered, async ({ data: { number } }, context) => {
    const projects = await allProjects(context);
    const rows = await context.get(LedgerRows).current();
    const tasks = await rows.find(TaskRow, { where: { number }, order: { sequence: 'ASC' } });
    return tasks.flatMap(({ id, projectId, state: { repo, title } }) => {
      const project = projects.find((one) => one.id === projectId)?.name;
      return project ? [{ id, number, project, repo, title }] : [];
    });
  }),

  handler(ReadPullReceipt, ({ data }, context) =>
    'taskId' in data ? receiptOfTask(data.taskId, context) : receiptOfCard(data.cardId, context),
  ),

  handler(ListBotPulls, async ({ data: { turnId } }, context) => {
    const read = await reader(context);
    const cards = ofType(await read([KEYS.cardsOf(turnId)]), 'approval.requested');
    const keys = new Set(cards.flatMap(({ data }) => branchKeysOf(data.action)));
    const stories = await Promise.all([...keys].map((key) => loadStory(key, read)));
    return stories
      .flatMap((story) => openingsIn(story).slice(-1))
      .map(({ cardId, draft: { repo }, number }) => ({ cardId, repo, number }));
  }),
];
