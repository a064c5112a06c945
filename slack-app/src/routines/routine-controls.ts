import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { FindRoutine, FindTimeZone, ListBots, OrderRoutine, Refusal, SaveRoutine } from '#contracts';
import type { RoutineOrder, RoutineView } from '#contracts';
import type { Context } from '#eventing';
import { editRoutineModal, newRoutineModal, savedRoutineModal } from '../cards/routine-modals.js';
import { ROUTINE_ACTIONS } from '../cards/routines.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';

const FIELD_OF = new Map([
  ['bad-cron', 'cron'],
  ['bad-at', 'at'],
  ['bad-zone', 'zone'],
  ['too-many', 'bot'],
]);

async function theirs(user: string, routineId: string, { send }: Context): Promise<RoutineView> {
  const routine = await send(new FindRoutine({ routineId }));
  if (routine?.owner === user) return routine;
  throw new Refusal('no-such-routine', 'You have no such routine or check. It may have ended, or been deleted.');
}

const giving =
  (order: RoutineOrder) =>
  async ({ user: owner, value: routineId }: Press, context: Context): Promise<void> => {
    const { botId, origin } = await theirs(owner, routineId, context);
    // A check's thread was told that it would be watched.
    const confirmIn = order === 'delete' ? origin?.thread : undefined;
    await context.send(new OrderRoutine(botId, { routineId, owner, order, confirmIn, now: new Date().toISOString() }));
  };

async function save(
  { user: owner, metadata: routineId, values }: Submission,
  { botId, isNew }: { botId: string; isNew: boolean },
  context: Context,
): Promise<ModalView> {
  const { name, prompt, cron, at } = values;
  if (!name) throw new FieldError('name', 'Give it a name.');
  if (!prompt) throw new FieldError('prompt', 'Say what the bot should do.');
  if (!cron && !at) throw new FieldError('cron', 'Fill in this, or a single time below.');
  const zone = values.zone ?? (await context.send(new FindTimeZone({ personId: owner })));
  const saving = new SaveRoutine({ botId, routineId, owner, isNew, name, prompt, cron, at, zone });
  await context.send(saving).catch((error: unknown) => {
    const field = error instanceof Refusal && FIELD_OF.get(error.code);
    throw field ? new FieldError(field, error.message) : error;
  });
  return savedRoutineModal(await theirs(owner, routineId, context));
}

export const routineControls: Controls = {
  buttons: {
    [ROUTINE_ACTIONS.create]: async ({ user }, { send }) => {
      const [bots, zone] = await Promise.all([
        send(new ListBots({ owner: user })),
        send(new FindTimeZone({ personId: user })),
      ]);
      if (!bots.length) throw new Refusal('no-bots', 'A routine needs a bot to run it. Sign in, or create a bot.');
      return newRoutineModal(randomUUID(), bots, zone);
    },
    [ROUTINE_ACTIONS.edit]: async ({ user, value }, context) => editRoutineModal(await theirs(user, value, context)),
    [ROUTINE_ACTIONS.run]: giving('run'),
    [ROUTINE_ACTIONS.pause]: giving('pause'),
    [ROUTINE_ACTIONS.resume]: giving('resume'),
    [ROUTINE_ACTIONS.dismiss]: giving('dismiss'),
    [ROUTINE_ACTIONS.delete]: giving('delete'),
  },

  forms: {
    [ROUTINE_ACTIONS.create]: (form, context) => save(form, { botId: form.values.bot ?? '', isNew: true }, context),
    [ROUTINE_ACTIONS.edit]: async (form, context) => {
      const { botId } = await theirs(form.user, form.metadata, context);
      return save(form, { botId, isNew: false }, context);
    },
  },
};
