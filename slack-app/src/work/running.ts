import { randomUUID } from 'node:crypto';
import { FindWork, isJob, isQuiet, ListRunningTurns, StopWork } from '#contracts';
import { runningRow, WORK_ACTIONS } from '../cards/work-rows.js';
import type { Controls } from '../controls/controls.js';
import type { HomeList } from '../home/list.js';
import { listedTurn } from './listed-turn.js';

export const runningWork: HomeList = {
  id: 'running',
  title: 'Running',
  empty: 'Nothing is running for you.',
  async rows(user, context) {
    const [work, running] = await Promise.all([
      context.send(new FindWork({ by: user })),
      context.send(new ListRunningTurns({})),
    ]);
    const jobs = running.filter(({ turn }) => isJob(turn.agent) && turn.requester === user);
    return [...work.turns, ...jobs.map(({ turn }) => ({ turn, state: 'running' }) as const)]
      .filter(({ turn }) => !isQuiet(turn))
      .map(({ turn, state }) => async () => {
        // A job is the coordinator's to stop.
        const stops = isJob(turn.agent) ? undefined : turn.conversationId;
        return runningRow(await listedTurn(turn, context), state, stops);
      });
  },
};

export const runningControls: Controls = {
  buttons: {
    [WORK_ACTIONS.stop]: async ({ user, value }, { send }) =>
      void (await send(new StopWork({ by: user, conversationId: value, id: randomUUID() }))),
  },
};
