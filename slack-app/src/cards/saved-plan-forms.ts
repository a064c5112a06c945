import type { InputBlock, KnownBlock } from '@slack/types';
import { SAVED_PLAN_LIMITS, type PlanView, type ProjectView, type SavedPlan, type WholeSavedPlan } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, section } from './blocks.js';
import type { Modal } from './config.js';
import { MOST_OPTIONS, option, select } from './connector-forms.js';
import { channelName, projectName } from './projects.js';
import { parameterList, SAVED_PLANS, savedName } from './saved-plans.js';
import { counted, escaped, inert, oneLine } from './text.js';
import { planPageButton } from './watch.js';
import { plain } from './workspaces.js';

export const valueField = (parameter: string): string => `value:${parameter}`;

interface Field {
  hint: string;
  max: number;
  initial?: string;
  optional?: boolean;
  multiline?: boolean;
}

export const textField = (
  id: string,
  label: string,
  { hint, max, initial, optional, multiline }: Field,
): InputBlock => ({
  type: 'input',
  block_id: id,
  optional,
  label: plain(label),
  hint: plain(hint),
  element: { type: 'plain_text_input', action_id: id, max_length: max, multiline, initial_value: initial },
});

const literalField: InputBlock = {
  type: 'input',
  block_id: 'literal',
  optional: true,
  label: plain('Braces'),
  hint: plain('Tick this for a plan about Handlebars, Jinja or the like.'),
  element: {
    type: 'checkboxes',
    action_id: 'literal',
    options: [option('yes', 'Any {{ name }} already in it is text, not a parameter')],
  },
};

const form = (action: string, about: object, title: string, submit: string, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  callback_id: action,
  private_metadata: JSON.stringify(about),
  title: plain(title),
  submit: plain(submit),
  close: plain('Cancel'),
  blocks,
});

const outcome = (title: string, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  title: plain(title),
  close: plain('Close'),
  blocks,
});

/** Each form comes with the id of what it makes, so that one sent twice makes one. */
export const savePlanForm = (plan: Pick<PlanView, 'id' | 'number' | 'title'>, savedId: string): Modal =>
  form(SAVED_PLANS.save, { planId: plan.id, savedId }, `Save plan ${plan.number}`, 'Save', [
    {
      ...section('Its steps are kept as they read now, without notes or results. Any member can start it again.'),
      accessory: button('Export as JSON', SAVED_PLANS.exportPlan, { value: plan.id }),
    } as KnownBlock,
    textField('name', 'Name', {
      hint: 'The coordinator knows it by this name too.',
      max: SAVED_PLAN_LIMITS.name,
      initial: clip(oneLine(plan.title), SAVED_PLAN_LIMITS.name),
    }),
    textField('parameters', 'Parameters', {
      hint: 'One a line, such as: language = German. Each "German" becomes {{ language }}, which is asked for at each start.',
      max: 3000,
      optional: true,
      multiline: true,
    }),
    literalField,
  ]);

export const startSavedForm = (saved: WholeSavedPlan, planId: string): Modal =>
  form(SAVED_PLANS.start, { projectId: saved.projectId, saved: saved.id, planId }, 'Start a saved plan', 'Draft it', [
    section(`${savedName(saved)}  ·  ${counted(saved.steps, 'step')}`),
    ...saved.parameters.map((name) =>
      textField(valueField(name), name, {
        hint: inert(oneLine(saved.uses[name] ?? name)),
        max: SAVED_PLAN_LIMITS.value,
      }),
    ),
    context(
      "It becomes a new draft in your name. It runs once you approve it, or at once if the project's policy does.",
    ),
  ]);

export function importForm(projects: Pick<ProjectView, 'id' | 'name' | 'repo'>[], id: string): Modal {
  const choices = projects.slice(0, MOST_OPTIONS).map((one) => option(one.id, `${one.name} (${one.repo})`));
  const ways = [option('saved', 'A saved plan, to start later'), option('draft', 'A new draft, in my name')];
  return form(SAVED_PLANS.import, { id }, 'Import a plan', 'Import', [
    {
      type: 'input',
      block_id: 'file',
      label: plain('File'),
      hint: plain('The JSON of an exported plan, from this Adjutant or another.'),
      element: { type: 'file_input', action_id: 'file', max_files: 1 },
    },
    select('project', 'Project', choices, projects.length === 1 ? projects[0]?.id : undefined),
    select('as', 'Import as', ways, 'saved'),
    textField('name', 'Name', {
      hint: 'For a saved plan. Without one, it gets the title in the file.',
      max: SAVED_PLAN_LIMITS.name,
      optional: true,
    }),
    literalField,
  ]);
}

export function savedModal(saved: SavedPlan): Modal {
  const takes = saved.parameters.length
    ? `Its parameters: ${parameterList(saved.parameters)}.`
    : 'It has no parameters.';
  return outcome('Saved', [
    section(`${savedName(saved)} is saved, with ${counted(saved.steps, 'step')}. ${takes}`),
    context('Start it under Plans in my Home tab, or ask the coordinator to.'),
  ]);
}

export function draftedModal(
  { id, number, title, approval }: Pick<PlanView, 'id' | 'number' | 'title' | 'approval'>,
  project: Pick<ProjectView, 'name' | 'channel'>,
): Modal {
  const state = approval ? "The project's policy approved it, and it has started." : 'It waits for your approval.';
  return outcome(`Plan ${number}`, [
    section(`${escaped(oneLine(title), 400)}, in ${projectName(project)}\n${state}`),
    context(`Its card goes to ${project.channel ? channelName(project.channel) : 'your direct messages'}.`),
    buttons(planPageButton(id)),
  ]);
}

export const exportedModal = (fileName: string): Modal =>
  outcome('Exported', [section(`I sent \`${escaped(fileName, 200)}\` to your direct messages.`)]);
