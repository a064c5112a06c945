import type { Button, KnownBlock } from '@slack/types';
import type { SecretView } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import { CONFIG_ACTIONS, type Modal } from './config.js';
import { LIMITS } from './limits.js';
import { escaped, mention } from './text.js';
import { plain } from './workspaces.js';

export const SECRET_ACTIONS = { edit: 'secrets.edit', save: 'secrets.save', clear: 'secrets.clear' } as const;
export const SECRET_FIELDS = { value: 'value', more: 'more' } as const;

/** A row takes two of a modal's hundred blocks. */
export const SECRETS_A_PAGE = 40;

type Project = { id: string; name: string };

function standingOf({ state, by }: SecretView): string {
  switch (state) {
    case 'set':
      return `Set${by ? ` by ${mention(by)}` : ''}`;
    case 'unset':
      return ':warning: Not set';
    case 'reserved':
      return ':warning: The computer needs this variable itself. Declare another name.';
    case 'undeclared':
      return 'No longer declared, so no job is given it';
  }
}

function rowOf(secret: SecretView, projectId: string): KnownBlock[] {
  const { name, state } = secret;
  const value = `${projectId}.${name}`;
  const confirm = {
    title: plain('Clear this secret?'),
    text: plain(`The value of ${name} is deleted, and cannot be brought back.`),
    confirm: plain('Clear'),
    deny: plain('Keep it'),
  };
  const clear = button('Clear', SECRET_ACTIONS.clear, { value, style: 'danger', confirm });
  const edit = (label: string): Button => button(label, SECRET_ACTIONS.edit, { value });
  const offered = { set: [edit('Replace'), clear], unset: [edit('Set')], reserved: [], undeclared: [clear] }[state];
  return [section(`\`${name}\`  ·  ${standingOf(secret)}`), ...(offered.length ? [buttons(...offered)] : [])];
}

export function secretsModal(project: Project, secrets: SecretView[], wantedPage = 0): Modal {
  const pages = Math.ceil(secrets.length / SECRETS_A_PAGE);
  const page = wantedPage < pages ? wantedPage : 0;
  const shown = secrets.slice(page * SECRETS_A_PAGE, (page + 1) * SECRETS_A_PAGE);
  const next = (page + 1) % pages;
  const turnPage = button(`Page ${next + 1} of ${pages}`, CONFIG_ACTIONS.secrets, { value: `${project.id}.${next}` });
  return {
    type: 'modal',
    title: plain('Project secrets'),
    close: plain('Close'),
    blocks: [
      section(
        `*${escaped(project.name, 150)}*\nEngineers and verifiers get these as environment variables, from their next ` +
          'turn on. A value is never shown again.',
      ),
      ...shown.flatMap((secret) => rowOf(secret, project.id)),
      ...(secrets.length ? [] : [context('None is declared. Add `secrets: [API_KEY]` to the file or the settings.')]),
      buttons(button('Back to config', CONFIG_ACTIONS.open, { value: project.id }), ...(pages > 1 ? [turnPage] : [])),
    ],
  };
}

const field = (block_id: string, label: string, hint: string, optional: boolean): KnownBlock => ({
  type: 'input',
  block_id,
  optional,
  label: plain(label),
  hint: plain(hint),
  element: { type: 'plain_text_input', action_id: 'text', multiline: true, max_length: LIMITS.section },
});

export const secretForm = (projectId: string, name: string): Modal => ({
  type: 'modal',
  title: plain('Set a secret'),
  callback_id: SECRET_ACTIONS.save,
  private_metadata: JSON.stringify({ projectId, name }),
  submit: plain('Save'),
  close: plain('Cancel'),
  blocks: [
    section(`\`${name}\``),
    field(SECRET_FIELDS.value, 'Value', 'It shows as you type. Space around it is dropped.', false),
    field(
      SECRET_FIELDS.more,
      'Further lines',
      'For a key that is too long for one field. They follow a line break.',
      true,
    ),
    context(
      "Use development values. Any member's job can read this, and so can the code that it runs. " +
        'A value under 6 characters is not looked for in pushes.',
    ),
  ],
});

/** For a task's card. */
export const missingSecretsNote = (names: string[] = []): KnownBlock[] => {
  const listed = escaped(names.map((name) => `\`${name}\``).join(', '), 1000);
  const advice = 'A member can set that under *Config*, then *Secrets*.';
  return names.length ? [context(`:warning: The last job was sent out with no value for ${listed}. ${advice}`)] : [];
};
