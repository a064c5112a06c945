import { FindRoutine, ListCheckNews, ListRoutines, type RoutineView } from '#contracts';
import { handler, type Context } from '#eventing';
import { clip } from '#platform';
import { botsOf, findBot } from '../bot/bot.queries.js';
import { isDue, nextThree } from './routine.js';
import { CheckNewsRow, RoutineRow, RoutineRows } from './routine.rows.js';
import { scheduleInWords } from './schedule.js';

const LISTED_CHARS = 150;

async function viewOf({ botId, routine }: RoutineRow, botName: string, { texts }: Context): Promise<RoutineView> {
  const now = new Date().toISOString();
  const [name, prompt] = await Promise.all([texts.read(routine.name), texts.read(routine.prompt)]);
  const timing = { nextRuns: nextThree(routine, now), waiting: isDue(routine, now) };
  return { ...routine, botId, botName, name, prompt, ...timing, scheduleInWords: scheduleInWords(routine.schedule) };
}

export const routineQueries = [
  handler(FindRoutine, async ({ data }, context) => {
    const row = await (await context.get(RoutineRows).current()).findOneBy(RoutineRow, { id: data.routineId });
    const bot = row && (await findBot(row.botId, context));
    return row && bot && !bot.deleted ? viewOf(row, bot.name, context) : undefined;
  }),

  handler(ListRoutines, async ({ data: { owner } }, context) => {
    const manager = await context.get(RoutineRows).current();
    const rows = await manager.find(RoutineRow, { where: { owner }, order: { sequence: 'ASC' } });
    const bots = new Map((rows.length ? await botsOf(owner, context) : []).map(({ id, name }) => [id, name]));
    const views = rows.flatMap((row) => {
      const botName = bots.get(row.botId);
      return botName === undefined ? [] : [viewOf(row, botName, context)];
    });
    return (await Promise.all(views)).map((view) => ({ ...view, prompt: clip(view.prompt, LISTED_CHARS) }));
  }),

  handler(ListCheckNews, async ({ data }, { get, texts }) => {
    const row = await (await get(RoutineRows).current()).findOneBy(CheckNewsRow, { id: data.conversationId });
    return Promise.all(
      (row?.said ?? []).map(async ({ name, at, news, failure }) => ({
        name: await texts.read(name),
        at,
        text: news ? await texts.read(news) : `The check keeps failing. ${failure}`,
      })),
    );
  }),
];
