import { z } from 'zod';
import { CheckFields, EndCheck, Id, isPrivate, isQuiet, Refusal, ReportNews, ROUTINE_LIMITS } from '#contracts';
import { ScheduleCheck, type RoutineView, type Turn } from '#contracts';
import { giveOrder, ownRoutine, ownRoutines, reportOf } from './routine-tools.js';
import { agentOf, threadOf, tool, type Caller } from './tool.js';

const fields = CheckFields.shape;

const isHeard = (turn: Turn): boolean => !isQuiet(turn);

/** A thread that others read sees only the checks that came from it. */
const checksOf = async (caller: Caller): Promise<RoutineView[]> =>
  (await ownRoutines(caller)).filter(
    ({ origin }) => origin && (isPrivate(caller.turn) || origin.conversationId === caller.turn.conversationId),
  );

function runOf(turn: Turn): { routineId: string; runId: string } {
  if (!turn.routine) throw new Error('A tool of deferred checks was given to another turn');
  return { routineId: turn.routine.id, runId: turn.routine.runId };
}

const scheduleCheck = tool({
  name: 'schedule_check',
  offeredTo: isHeard,
  description:
    'Look at something later, once or repeatedly, in place of waiting or polling. The check runs unseen on this ' +
    'computer, and posts in this thread only when it has news.',
  input: z.object({
    name: fields.name,
    prompt: fields.prompt.describe('What to look at, what is news, and when to stop. It cannot see this conversation.'),
    after_minutes: fields.afterMinutes.describe('When it first runs.'),
    every_minutes: fields.everyMinutes.describe('Leave out to run once.'),
    max_runs: fields.maxRuns.describe('For one that repeats. 50 if left out.'),
    expires_after_hours: fields.expiresAfterHours.describe('For one that repeats. A week if left out.'),
  }),
  async run(input, caller) {
    const { turn, callId: routineId, send } = caller;
    const { conversationId, computerId, requester: owner } = turn;
    const thread = threadOf(turn);
    if (!thread) throw new Refusal('no-thread', 'A check needs a Slack thread to report to.');
    await send(
      new ScheduleCheck({
        botId: agentOf(turn, 'bot').botId,
        routineId,
        owner,
        origin: { thread, conversationId, computerId },
        name: input.name,
        prompt: input.prompt,
        afterMinutes: input.after_minutes,
        everyMinutes: input.every_minutes,
        maxRuns: input.max_runs,
        expiresAfterHours: input.expires_after_hours,
      }),
    );
    return reportOf(await ownRoutine(routineId, caller));
  },
});

const listChecks = tool({
  name: 'list_checks',
  readOnly: true,
  offeredTo: isHeard,
  description: 'List your deferred checks.',
  input: z.object({}),
  run: async (_input, caller) => ({ checks: (await checksOf(caller)).map(reportOf) }),
});

const cancelCheck = tool({
  name: 'cancel_check',
  offeredTo: isHeard,
  description: 'Cancel one of your deferred checks.',
  input: z.object({ id: Id.describe('The id that schedule_check or list_checks gave.') }),
  async run({ id }, caller) {
    const check = (await checksOf(caller)).find(({ routineId }) => routineId === id);
    if (!check) throw new Refusal('no-such-routine', `You have no check ${id}. list_checks lists yours.`);
    await giveOrder(check, 'delete', caller);
    return 'It is cancelled.';
  },
});

// These two are how a check answers and ends, and no access mode asks before an answer.
const reportNews = tool({
  name: 'report_news',
  readOnly: true,
  offeredTo: isQuiet,
  description: 'Post in the thread that this check came from. Only for news, and at most once in a run.',
  input: z.object({ news: z.string().trim().min(1).max(ROUTINE_LIMITS.newsChars).describe('In Markdown.') }),
  async run({ news }, { turn, callId, send, texts }) {
    const { botId } = agentOf(turn, 'bot');
    await send(new ReportNews(botId, { ...runOf(turn), news: await texts.put(botId, callId, news) }));
    return 'It is posted.';
  },
});

const endCheck = tool({
  name: 'end_check',
  readOnly: true,
  offeredTo: isQuiet,
  description: 'Make this the last run of this check, because there is nothing more to watch for.',
  input: z.object({}),
  async run(_input, { turn, send }) {
    await send(new EndCheck(agentOf(turn, 'bot').botId, runOf(turn)));
    return 'It will not run again.';
  },
});

export const checkTools = [scheduleCheck, listChecks, cancelCheck, reportNews, endCheck];
