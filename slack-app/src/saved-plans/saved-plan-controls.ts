import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { DeleteSavedPlan, ExportPlan, Id, ImportPlan, ImportSavedPlan, ListProjects, parseOrRefuse } from '#contracts';
import { ReadSavedPlan, Refusal, SavePlan, StartSavedPlan, type PlanOrigin } from '#contracts';
import type { Context } from '#eventing';
import { HOW_TO_ADD } from '../cards/projects.js';
import { draftedModal, exportedModal, importForm, savedModal, savePlanForm } from '../cards/saved-plan-forms.js';
import { startSavedForm, valueField } from '../cards/saved-plan-forms.js';
import { SAVED_PLANS } from '../cards/saved-plans.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { planFor } from '../plans/load.js';
import { ownProject } from '../projects/project-controls.js';
import { fetchPlanFile, sendPlanFile } from './transfer.js';

const Saving = z.object({ planId: Id, savedId: Id });
const Starting = z.object({ projectId: Id, saved: Id, planId: Id });
const Importing = z.object({ id: Id });

function savedIn({ user: by, value }: Press): ReadSavedPlan['data'] {
  const [projectId, savedId] = parseOrRefuse(z.tuple([Id, Id]), value.split(':'), 'saved plan');
  return { projectId, savedId, by };
}

/** Shows a refusal under the field that its code belongs to. */
const under =
  (fields: Record<string, string>) =>
  (error: unknown): never => {
    const field = error instanceof Refusal && fields[error.code];
    throw field ? new FieldError(field, error.message) : error;
  };

/** It was asked for in no thread, so its revisions get a conversation of their own. */
const originOf = (
  projectId: string,
  planId: string,
  requester: string,
): Omit<PlanOrigin, 'source'> & { planId: string } => ({
  projectId,
  planId,
  requester,
  conversationId: `plan-${planId}`,
});

async function save({ user: by, metadata, values }: Submission, { send }: Context): Promise<ModalView> {
  const { name, parameters, literal } = values;
  if (!name) throw new FieldError('name', 'Give it a name.');
  const order = new SavePlan({ ...aboutIn(Saving, metadata), by, name, parameters, literal: Boolean(literal) });
  return savedModal(await send(order).catch(under({ 'bad-name': 'name', 'bad-parameters': 'parameters' })));
}

async function start({ user, metadata, values: fields }: Submission, context: Context): Promise<ModalView> {
  const { projectId, saved, planId } = aboutIn(Starting, metadata);
  const project = await ownProject(user, projectId, context);
  const values = Object.entries(fields).map(([field, value]): [string, string] => {
    if (!value) throw new FieldError(field, 'Give it a value.');
    return [field.slice(valueField('').length), value];
  });
  const order = new StartSavedPlan({
    ...originOf(projectId, planId, user),
    saved,
    values: Object.fromEntries(values),
    typed: true,
  });
  return draftedModal(await context.send(order), project);
}

async function importFile({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const { id } = aboutIn(Importing, metadata);
  const project = await ownProject(by, values.project ?? '', context);
  const mistakes = under({
    file: 'file',
    'invalid-plan': 'file',
    'too-large': 'file',
    'bad-parameters': 'file',
    'bad-name': 'name',
    'has-parameters': 'as',
  });
  const given = {
    file: await fetchPlanFile(values.file ?? '', context).catch(mistakes),
    literal: Boolean(values.literal),
  };
  if (values.as === 'draft') {
    const order = new ImportPlan({ ...originOf(project.id, id, by), ...given });
    return draftedModal(await context.send(order).catch(mistakes), project);
  }
  const order = new ImportSavedPlan({ projectId: project.id, savedId: id, by, name: values.name, ...given });
  return savedModal(await context.send(order).catch(mistakes));
}

export const savedPlanControls: Controls = {
  buttons: {
    [SAVED_PLANS.save]: async ({ user, value }, context) =>
      savePlanForm(await planFor(user, value, context), randomUUID()),

    [SAVED_PLANS.exportPlan]: async ({ user, value }, context) => {
      const { id: planId, title, projectId } = await planFor(user, value, context);
      const file = await context.send(new ExportPlan({ planId }));
      return exportedModal(await sendPlanFile({ file, title, projectId }, user, context));
    },

    [SAVED_PLANS.start]: async (press, { send }) =>
      startSavedForm(await send(new ReadSavedPlan(savedIn(press))), randomUUID()),

    [SAVED_PLANS.export]: async (press, context) => {
      const { file, name: title, projectId } = await context.send(new ReadSavedPlan(savedIn(press)));
      return exportedModal(await sendPlanFile({ file, title, projectId }, press.user, context));
    },

    [SAVED_PLANS.delete]: async (press, { send }) => void (await send(new DeleteSavedPlan(savedIn(press)))),

    [SAVED_PLANS.import]: async ({ user }, { send }) => {
      const projects = await send(new ListProjects({ personId: user }));
      if (!projects.length) throw new Refusal('unknown-project', `A plan belongs to a project. ${HOW_TO_ADD}`);
      return importForm(projects, randomUUID());
    },
  },
  forms: { [SAVED_PLANS.save]: save, [SAVED_PLANS.start]: start, [SAVED_PLANS.import]: importFile },
};
