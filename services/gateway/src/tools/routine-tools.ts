import { z } from 'zod';
import {
  FindRoutine,
  FindTimeZone,
  Id,
  isPrivate,
  ListRoutines,
  OrderRoutine,
  Refusal,
  RoutineFields,
  SaveRoutine,
} from '#contracts';
import { timeInWords, type RoutineOrder, type RoutineView, type Turn } from '#contracts';
import { agentOf, threadOf, tool, type Caller } from './tool.js';

const fields = RoutineFields.shape;
const id = Id.describe('The id that list_routines gave.');
const timing = {
  cron: fields.cron.describe('To repeat: 5 fields, or 6 with seconds first. Such as "0 9 * * mon-fri".'),
  at: fields.at.describe('To run once, in place of cron: a time in the zone, such as "2030-01-31 09:00".'),
  zone: fields.zone.describe("An IANA time zone. A new routine gets your owner's if you leave it out."),
};

/** A run cannot change routines: it may have read anything, and nobody is watching it. */
const managesRoutines = (turn: Turn): boolean => isPrivate(turn) && !turn.routine;

export function reportOf(routine: RoutineView): object {
  const { routineId, name, prompt, schedule, scheduleInWords, nextRuns, paused, held, run, last } = routine;
  return {
    id: routineId,
    name,
    prompt,
    schedule: scheduleInWords,
    cron: schedule.kind === 'cron' ? schedule.cron : undefined,
    nextRuns: nextRuns.map((time) => timeInWords(time, schedule.zone)),
    paused: paused && true,
    waitsBecause: held,
    currentRun: run?.stage,
    lastRun: last && { status: last.status, reason: last.reason, ended: timeInWords(last.at, schedule.zone) },
  };
}

export async function ownRoutine(routineId: string, { turn, send }: Caller): Promise<RoutineView> {
  const routine = await send(new FindRoutine({ routineId }));
  if (routine?.botId === agentOf(turn, 'bot').botId) return routine;
  throw new Refusal('no-such-routine', `You have no routine or check ${routineId}.`);
}

export async function ownRoutines({ turn, send }: Caller): Promise<RoutineView[]> {
  const all = await send(new ListRoutines({ owner: turn.requester }));
  return all.filter(({ botId }) => botId === agentOf(turn, 'bot').botId);
}

export async function giveOrder(
  { botId, routineId }: RoutineView,
  order: RoutineOrder,
  { turn, send }: Caller,
): Promise<boolean> {
  const given = { routineId, owner: turn.requester, order, confirmIn: threadOf(turn), now: new Date().toISOString() };
  return (await send(new OrderRoutine(botId, given))).events.length > 0;
}

async function save(
  routineId: string,
  typed: z.infer<typeof RoutineFields> & { isNew: boolean },
  caller: Caller,
): Promise<object> {
  const { turn, send } = caller;
  const { botId } = agentOf(turn, 'bot');
  await send(new SaveRoutine({ ...typed, botId, routineId, owner: turn.requester, confirmIn: threadOf(turn) }));
  return reportOf(await ownRoutine(routineId, caller));
}

const createRoutine = tool({
  name: 'create_routine',
  offeredTo: managesRoutines,
  description:
    'Have yourself sent a prompt on a schedule, or once. Each run answers in a new direct message to your owner. ' +
    'A card shows them the schedule, so you need not repeat it.',
  input: z.object({
    name: fields.name.unwrap(),
    prompt: fields.prompt.unwrap().describe('What to do. A run starts afresh, so include all that it needs.'),
    ...timing,
  }),
  run: (typed, caller) => save(caller.callId, { ...typed, isNew: true }, caller),
});

const editRoutine = tool({
  name: 'edit_routine',
  offeredTo: managesRoutines,
  description: 'Change one of your routines. What you leave out stays as it is.',
  input: z.object({ id, name: fields.name, prompt: fields.prompt, ...timing }),
  run: ({ id, ...typed }, caller) => save(id, { ...typed, isNew: false }, caller),
});

const listRoutines = tool({
  name: 'list_routines',
  readOnly: true,
  offeredTo: isPrivate,
  description:
    "List your routines, with their next runs and how the last one went. Also gives the time in your owner's zone.",
  input: z.object({ id: Id.optional().describe('Only this one, with its whole prompt.') }),
  async run({ id }, caller) {
    const found = id ? [await ownRoutine(id, caller)] : await ownRoutines(caller);
    const zone = await caller.send(new FindTimeZone({ personId: caller.turn.requester }));
    const now = `${timeInWords(new Date().toISOString(), zone)} (${zone})`;
    return { now, routines: found.filter(({ origin }) => !origin).map(reportOf) };
  },
});

const DONE = {
  pause: 'It is paused.',
  resume: 'It is on its schedule again.',
  run: 'It will run when this turn has ended, so do not wait for it.',
  delete: 'It is deleted.',
};

const controlRoutine = tool({
  name: 'control_routine',
  offeredTo: managesRoutines,
  description: 'Pause, resume or delete one of your routines, or run it now.',
  input: z.object({ id, action: z.enum(['pause', 'resume', 'run', 'delete']) }),
  async run({ id, action }, caller) {
    const changed = await giveOrder(await ownRoutine(id, caller), action, caller);
    return changed ? DONE[action] : `Nothing had to change. ${DONE[action]}`;
  },
});

export const routineTools = [createRoutine, editRoutine, listRoutines, controlRoutine];
