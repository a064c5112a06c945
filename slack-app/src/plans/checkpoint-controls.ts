import { z } from 'zod';
import { AnswerCheckpoint, Id, Refusal, StepId, type PlanView } from '#contracts';
import type { Context } from '#eventing';
import { PLAN_ACTIONS } from '../cards/plan-buttons.js';
import { checkpointModal, fieldBlockOf, isAnswerable, passModal, rejectModal } from '../cards/plan-checkpoint.js';
import type { Checkpoint } from '../cards/plan-checkpoint.js';
import { FieldError, type Controls } from '../controls/controls.js';
import { Count, partsOf, planFor, readCheckpoint, requireRequester } from './load.js';

const Named = z.tuple([Id, StepId, Count]).transform(([planId, stepId, attempt]) => ({ planId, stepId, attempt }));

async function find(user: string, value: string, context: Context): Promise<[PlanView, Checkpoint]> {
  const named = partsOf(Named, value);
  const plan = await planFor(user, named.planId, context);
  const checkpoint = await readCheckpoint(plan, named, context);
  if (!checkpoint) throw new Refusal('unknown-step', 'There is no such checkpoint.');
  return [plan, checkpoint];
}

async function findOwn(user: string, value: string, context: Context): Promise<[PlanView, Checkpoint]> {
  const [plan, checkpoint] = await find(user, value, context);
  requireRequester(plan, user, 'do its checkpoints');
  return [plan, checkpoint];
}

export const checkpointControls: Controls = {
  buttons: {
    [PLAN_ACTIONS.checkpoint]: async ({ user, value }, context) =>
      checkpointModal(...(await find(user, value, context))),
    [PLAN_ACTIONS.pass]: async ({ user, value, inModal }, context) => {
      const [plan, checkpoint] = await findOwn(user, value, context);
      if (checkpoint.fields.length) {
        return (isAnswerable(plan, checkpoint.attempt) ? passModal : checkpointModal)(plan, checkpoint);
      }
      await context.send(new AnswerCheckpoint({ ...partsOf(Named, value), by: user, approved: true }));
      return inModal ? checkpointModal(...(await find(user, value, context))) : undefined;
    },
    [PLAN_ACTIONS.reject]: async ({ user, value }, context) => {
      const [plan, checkpoint] = await findOwn(user, value, context);
      return (isAnswerable(plan, checkpoint.attempt) ? rejectModal : checkpointModal)(plan, checkpoint);
    },
  },

  forms: {
    [PLAN_ACTIONS.pass]: async ({ user, metadata, values }, context) => {
      const [, { fields }] = await findOwn(user, metadata, context);
      const given = fields.flatMap((field): [string, string][] => {
        const answer = values[fieldBlockOf(field)];
        if (!answer && field.required) throw new FieldError(fieldBlockOf(field), 'This needs an answer.');
        return answer ? [[field.name, answer]] : [];
      });
      const answer = { by: user, approved: true, answers: Object.fromEntries(given), note: values.note };
      await context.send(new AnswerCheckpoint({ ...partsOf(Named, metadata), ...answer }));
    },
    [PLAN_ACTIONS.reject]: async ({ user, metadata, values: { note } }, { send }) => {
      if (!note) throw new FieldError('note', 'Say what is wrong.');
      await send(new AnswerCheckpoint({ ...partsOf(Named, metadata), by: user, approved: false, note }));
    },
  },
};
