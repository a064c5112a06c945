import type { Button, KnownBlock, ModalView, PlainTextOption } from '@slack/types';
import { modelName, payerName } from '#contracts';
import type { ModelPick, ModelUser, Offer, OfferedModel, PayerKind } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, header, section } from './blocks.js';
import { modelLabel } from './terms.js';
import { counted, escaped, inert, oneLine } from './text.js';

/** Each names a button and the form that it opens. */
export const MODELS = {
  payer: 'models.payer',
  project: 'models.project',
  model: 'models.model',
  effort: 'models.effort',
} as const;

/** The one field of each form, and its value for leaving the choice to the payer. */
export const CHOICE = 'choice';
export const DEFAULT = '(default)';

/** Two blocks each, beside four others. */
export const HOME_WORKSPACES = 6;
export const HOME_PROJECTS = 8;
const MAX_OPTIONS = 100;

const PAYERS: Record<PayerKind, string> = {
  seat: "The asker's own Copilot seat",
  organisation: "The organisation's Copilot",
  provider: "The operator's provider",
};

export const keyOf = ({ kind, id }: ModelUser): string => `${kind}:${id}`;

export interface WorkspaceModels {
  id: string;
  name: string;
  payer: PayerKind;
  isOwner: boolean;
  projects: { name: string; coordinator: ModelPick; jobs: ModelPick }[];
  moreProjects: number;
}

export interface HomeModels {
  bot?: { id: string; name: string; pick: ModelPick };
  workspaces: WorkspaceModels[];
  moreWorkspaces: number;
}

const named = (name: string): string => escaped(oneLine(name), 100);

function workspaceBlocks({ id, name, payer, isOwner, projects, moreProjects }: WorkspaceModels): KnownBlock[] {
  const lines = [
    `*${named(name)}*  ·  Who pays for its projects: ${PAYERS[payer]}`,
    ...projects.map(
      (project) =>
        `${named(project.name)}  ·  Coordinator: ${modelLabel(project.coordinator)}  ·  Jobs: ${modelLabel(project.jobs)}`,
    ),
    ...(moreProjects ? [`and ${counted(moreProjects, 'other project')}`] : []),
  ];
  const actions: Button[] = [
    ...(isOwner ? [button('Change who pays', MODELS.payer, { value: id })] : []),
    ...(projects.length ? [button("Change a project's model", MODELS.project, { value: id })] : []),
  ];
  return [section(clip(lines.join('\n'), 3000)), ...(actions.length ? [buttons(...actions)] : [])];
}

export function modelsBlocks({ bot, workspaces, moreWorkspaces }: HomeModels): KnownBlock[] {
  if (!bot && !workspaces.length) return [];
  return [
    header('Models and who pays'),
    ...(bot
      ? [
          section(`*${named(bot.name)}*  ·  ${modelLabel(bot.pick)}`),
          buttons(button("Change your bot's model", MODELS.model, { value: keyOf({ kind: 'bot', id: bot.id }) })),
        ]
      : []),
    ...workspaces.flatMap(workspaceBlocks),
    ...(moreWorkspaces ? [context(`and ${counted(moreWorkspaces, 'other workspace')}`)] : []),
  ];
}

interface Question {
  form: string;
  metadata: string;
  title: string;
  submit: 'Save' | 'Next';
  options: [value: string, label: string][];
  current?: string;
  hint: string;
}

function choiceModal({ form, metadata, title, submit, options, current, hint }: Question): ModalView {
  const plain = (text: string): { type: 'plain_text'; text: string } => ({ type: 'plain_text', text });
  const shown = options
    .slice(0, MAX_OPTIONS)
    .map(([value, label]): PlainTextOption => ({ value, text: plain(clip(inert(oneLine(label)), 75)) }));
  const initial_option = shown.find(({ value }) => value === current) ?? shown[0];
  return {
    type: 'modal',
    callback_id: form,
    private_metadata: metadata,
    title: plain(title),
    submit: plain(submit),
    close: plain('Close'),
    blocks: [
      {
        type: 'input',
        block_id: CHOICE,
        label: plain(title),
        element: { type: 'static_select', action_id: form, options: shown, initial_option },
      },
      context(hint),
    ],
  };
}

export const payerModal = (workspaceId: string, billing: { kind: PayerKind; choices: PayerKind[] }): ModalView =>
  choiceModal({
    form: MODELS.payer,
    metadata: workspaceId,
    title: 'Who pays',
    submit: 'Save',
    options: billing.choices.map((kind) => [kind, PAYERS[kind]]),
    current: billing.kind,
    hint: "This applies from the next turn. Bots never run on the organisation's Copilot.",
  });

export const projectModal = (projects: { id: string; name: string }[]): ModalView =>
  choiceModal({
    form: MODELS.project,
    metadata: '',
    title: 'Whose model',
    submit: 'Next',
    options: projects.flatMap(({ id, name }) =>
      (['coordinator', 'jobs'] as const).map((kind): [string, string] => [
        keyOf({ kind, id }),
        `${clip(name, 55)}: ${kind}`,
      ]),
    ),
    hint: "Jobs are a project's engineers and verifiers. The choice applies to every member's turns.",
  });

export const modelModal = (user: ModelUser, { payer, fallback, models }: Offer, pick: ModelPick): ModalView =>
  choiceModal({
    form: MODELS.model,
    metadata: keyOf(user),
    title: 'Model',
    submit: 'Save',
    options: [
      [DEFAULT, `${modelName(fallback)} (default)`],
      ...models.filter(({ id }) => id !== fallback).map(({ id, name }): [string, string] => [id, name]),
    ],
    current: pick.model,
    hint: `These are offered by ${escaped(payerName(payer), 200)}.`,
  });

export const effortModal = (user: ModelUser, model: OfferedModel, current?: string): ModalView =>
  choiceModal({
    form: MODELS.effort,
    metadata: `${keyOf(user)}:${model.id}`,
    title: 'Reasoning effort',
    submit: 'Save',
    options: [[DEFAULT, "The model's default"], ...model.efforts.map((effort): [string, string] => [effort, effort])],
    current,
    hint: `The model is now ${named(model.name)}. More effort is slower, and uses more tokens.`,
  });
