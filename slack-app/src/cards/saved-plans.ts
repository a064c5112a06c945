import type { Button, KnownBlock } from '@slack/types';
import type { SavedPlan } from '#contracts';
import { button, buttons, section } from './blocks.js';
import { projectName } from './projects.js';
import { counted, escaped, mention, oneLine } from './text.js';
import { confirmed } from './workspaces.js';

export const SAVED_PLANS = {
  save: 'saved-plan.save',
  exportPlan: 'saved-plan.export-plan',
  start: 'saved-plan.start',
  export: 'saved-plan.export',
  delete: 'saved-plan.delete',
  import: 'saved-plan.import',
} as const;

export const NO_SAVED_PLANS = 'None yet. Save a plan that worked, and start it again with other words in it.';

export const planMoreButton = (planId: string): Button => button('Save or export', SAVED_PLANS.save, { value: planId });
export const importButton = (): Button => button('Import a plan', SAVED_PLANS.import);

export const savedName = ({ name }: Pick<SavedPlan, 'name'>): string => `*${escaped(oneLine(name), 400)}*`;

export const parameterList = (names: string[]): string => names.map((name) => `\`${escaped(name, 80)}\``).join(', ');

export function savedPlanRow(saved: SavedPlan, project: { name: string }, mayDelete: boolean): KnownBlock[] {
  const { id, projectId, steps, parameters, by } = saved;
  const value = `${projectId}:${id}`;
  const facts = [counted(steps, 'step'), parameterList(parameters), `saved by ${mention(by)}`];
  const warning = confirmed(
    'Delete',
    'This saved plan is deleted for everyone. Plans that were started from it go on.',
  );
  return [
    section(`${savedName(saved)} in ${projectName(project)}\n${facts.filter(Boolean).join('  ·  ')}`),
    buttons(
      button('Start', SAVED_PLANS.start, { value }),
      button('Export', SAVED_PLANS.export, { value }),
      ...(mayDelete ? [button('Delete', SAVED_PLANS.delete, { value, ...warning })] : []),
    ),
  ];
}
