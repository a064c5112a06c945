import { ClearStall, ListStalls } from '#contracts';
import { stallRow, WORK_ACTIONS } from '../cards/work-rows.js';
import type { Controls } from '../controls/controls.js';
import type { Rows } from '../home/list.js';
import { listedTurn } from './listed-turn.js';

export const stalls: Rows = async (user, context) =>
  (await context.send(new ListStalls({ requester: user }))).map(
    ({ turn, reason }) =>
      async () =>
        stallRow(await listedTurn(turn, context), reason),
  );

export const stallControls: Controls = {
  buttons: {
    [WORK_ACTIONS.again]: async ({ user, value }, { send }) =>
      void (await send(new ClearStall({ turnId: value, by: user, how: 'try-again' }))),
    [WORK_ACTIONS.dismiss]: async ({ user, value }, { send }) =>
      void (await send(new ClearStall({ turnId: value, by: user, how: 'dismiss' }))),
  },
};
