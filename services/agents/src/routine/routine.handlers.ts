import { EndCheck, FindTimeZone, idFrom, localTime, OrderRoutine, PutRoutine, Refusal, ReportNews } from '#contracts';
import { SaveRoutine, ScheduleCheck, type Routine, type Schedule } from '#contracts';
import { handler, handlersFor, type Context } from '#eventing';
import { bot, ownedBy } from '../bot/bot.js';
import { noSuchRoutine } from './change-rules.js';
import { parseSchedule, scheduleOfCheck } from './schedule.js';
import { timetable } from './timetable.js';

type Saving = SaveRoutine['data'];

async function stored(
  { botId, routineId, owner }: Saving | ScheduleCheck['data'],
  { store }: Context,
): Promise<Routine | undefined> {
  ownedBy(owner, await store.load(bot, botId));
  return (await store.load(timetable, botId))?.find((routine) => routine.routineId === routineId);
}

const keep = (botId: string, text: string, { texts }: Context): Promise<string> =>
  texts.put(botId, idFrom('routine-text', text), text);

const asTyped = (schedule: Schedule): { cron?: string; at?: string } =>
  schedule.kind === 'cron' ? { cron: schedule.cron } : { at: localTime(schedule.at, schedule.zone) };

async function scheduleOf(
  { owner, cron, at, zone }: Saving,
  before: Schedule | undefined,
  { send }: Context,
): Promise<Schedule> {
  if (before && !cron && !at && !zone) return before;
  const times = before && !cron && !at ? asTyped(before) : { cron, at };
  return parseSchedule({
    ...times,
    zone: zone || (before?.zone ?? (await send(new FindTimeZone({ personId: owner })))),
  });
}

export const routineHandlers = [
  ...handlersFor(timetable, [OrderRoutine, ReportNews, EndCheck]),

  handler(SaveRoutine, async ({ data }, context) => {
    const { botId, routineId, owner, confirmIn, isNew } = data;
    const before = await stored(data, context);
    if (isNew && before) return {};
    if (!isNew && (!before || before.origin)) throw noSuchRoutine();
    const schedule = await scheduleOf(data, before?.schedule, context);
    const name = data.name ? await keep(botId, data.name, context) : before?.name;
    const prompt = data.prompt ? await keep(botId, data.prompt, context) : before?.prompt;
    if (!name || !prompt) throw new Refusal('invalid', 'A routine needs a name and a prompt.');
    const definition = { routineId, owner, name, prompt, schedule, confirmIn, now: new Date().toISOString() };
    await context.store.run(timetable, new PutRoutine(botId, definition));
    return {};
  }),

  handler(ScheduleCheck, async ({ data }, context) => {
    const { botId, routineId, owner, origin } = data;
    if (await stored(data, context)) return {};
    const zone = await context.send(new FindTimeZone({ personId: owner }));
    const now = new Date().toISOString();
    const schedule = scheduleOfCheck(data, zone, now);
    const [name, prompt] = await Promise.all([keep(botId, data.name, context), keep(botId, data.prompt, context)]);
    const definition = { routineId, owner, name, prompt, schedule, origin, confirmIn: origin.thread, now };
    await context.store.run(timetable, new PutRoutine(botId, definition));
    return {};
  }),
];
