import type { Button, InputBlock, PlainTextOption } from '@slack/types';
import { MAX_PLAN_STEPS, type PlanPolicy, type PolicySetting, type ProjectView } from '#contracts';
import { button, context, section } from './blocks.js';
import type { Modal } from './config.js';
import { option, select } from './connector-forms.js';
import { projectName } from './projects.js';
import { textField } from './saved-plan-forms.js';
import { counted, mention } from './text.js';
import { plain } from './workspaces.js';

export const PLAN_POLICY = 'plan-policy.edit';

type Project = Pick<ProjectView, 'id' | 'name'>;

const USUAL = { maxSteps: 5, perPlan: 3 };

const NEVER =
  'A person still decides on a draft that has notes or was returned, on anything that touches a finished step, and on ' +
  'anything that changes or gets round a checkpoint. A plan does not count as saved if an agent filled in its ' +
  'parameters. Pushes and pull requests still need their own approval.';

export const policyButton = ({ id }: { id: string }): Button => button('Plan policy', PLAN_POLICY, { value: id });

function inWords({ plans, amendments }: PlanPolicy): string[] {
  const which = plans?.onlySaved ? 'Saved plans' : 'Plans';
  const lines = [
    plans && `• ${which} of up to ${counted(plans.maxSteps, 'step')}`,
    amendments &&
      `• Up to ${counted(amendments.perPlan, 'amendment')} of each plan, to ${amendments.ops.join(' or ')} steps`,
  ].filter((line) => line !== undefined);
  return lines.length
    ? ['approves these without asking anyone:', ...lines]
    : ['asks a person about every plan and amendment.'];
}

export const policyModal = (project: Project, setting?: PolicySetting): Modal => ({
  type: 'modal',
  title: plain('Plan policy'),
  close: plain('Close'),
  blocks: [
    section(`${projectName(project)} ${inWords(setting?.policy ?? {}).join('\n')}`),
    context(NEVER),
    context(`${setting ? `Set by ${mention(setting.by)}. ` : ''}Only the workspace's owner can change it.`),
  ],
});

function opsField(chosen: string[]): InputBlock {
  const options = [
    option('insert', 'Insert a step'),
    option('change', 'Change a step'),
    option('remove', 'Remove a step'),
  ];
  const ticked: PlainTextOption[] = options.filter(({ value = '' }) => chosen.includes(value));
  return {
    type: 'input',
    block_id: 'ops',
    optional: true,
    label: plain('Amendments approved without asking'),
    element: { type: 'checkboxes', action_id: 'ops', options, ...(ticked.length && { initial_options: ticked }) },
  };
}

const countField = (id: string, label: string, count: number): InputBlock =>
  textField(id, label, { hint: `1 to ${MAX_PLAN_STEPS}.`, max: 10, initial: `${count}`, optional: true });

export function policyForm(project: Project, { plans, amendments }: PlanPolicy): Modal {
  const choices = [option('none', 'None'), option('saved', 'Those started from a saved plan'), option('any', 'Any')];
  return {
    type: 'modal',
    callback_id: PLAN_POLICY,
    private_metadata: project.id,
    title: plain('Plan policy'),
    submit: plain('Save'),
    close: plain('Cancel'),
    blocks: [
      section(`What ${projectName(project)} approves by itself from now on. The work runs in its requester's name.`),
      select('plans', 'Plans approved without asking', choices, !plans ? 'none' : plans.onlySaved ? 'saved' : 'any'),
      countField('maxSteps', 'Most steps in such a plan', plans?.maxSteps ?? USUAL.maxSteps),
      opsField(amendments?.ops ?? []),
      countField('perPlan', 'Most such amendments to one plan', amendments?.perPlan ?? USUAL.perPlan),
      context(NEVER),
    ],
  };
}
