import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import { SUBSCRIPTION_LIMITS, type SubscriptionField, type SubscriptionKind } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import { configButton } from './config.js';
import { projectName } from './projects.js';
import { KIND_LABELS, SUBSCRIPTION_ACTIONS, type Project } from './subscriptions.js';
import { plain } from './workspaces.js';

const { usualMinutes, queryChars, promptChars } = SUBSCRIPTION_LIMITS;

interface Field {
  id: SubscriptionField;
  label: string;
  hint: string;
  max?: number;
  initial?: string;
}

const minutes: Field = {
  id: 'minutes',
  label: 'Minutes between checks',
  hint: '1 at least.',
  initial: `${usualMinutes}`,
};
const query = (hint: string): Field => ({ id: 'query', label: 'Query', hint, max: queryChars });

const fieldsOf = (zone: string): Record<SubscriptionKind, Field[]> => ({
  ci: [{ id: 'branch', label: 'Branch', hint: "In the project's repo.", initial: 'main' }, minutes],
  'github-issues': [
    query("Such as is:open label:bug. Without repo: or org:, it searches the project's repo."),
    minutes,
  ],
  'jira-issues': [
    { id: 'site', label: 'Site', hint: 'Such as acme.atlassian.net.' },
    query('In JQL, such as project = SHOP AND status = "To Do".'),
    minutes,
  ],
  schedule: [
    { id: 'prompt', label: 'What to do', hint: 'Each task starts afresh, so say all that it needs.', max: promptChars },
    {
      id: 'cron',
      label: 'Repeat',
      hint: 'In cron: minute, hour, day, month, weekday. 0 9 * * mon is 09:00 on Mondays.',
    },
    { id: 'zone', label: 'Time zone', hint: 'Such as Europe/Paris.', initial: zone },
  ],
});

const inputOf = ({ id, label, hint, max = 255, initial }: Field): InputBlock => ({
  type: 'input',
  block_id: id,
  label: plain(label),
  hint: plain(hint),
  element: {
    type: 'plain_text_input',
    action_id: id,
    multiline: id === 'prompt',
    max_length: max,
    ...(initial && { initial_value: initial }),
  },
});

function connectorInput(names: string[]): KnownBlock {
  const options = names.map((name) => ({ value: name, text: plain(name) }));
  const element = { type: 'static_select', action_id: 'connector', options, initial_option: options[0] } as const;
  return { type: 'input', block_id: 'connector', label: plain('Connector'), element };
}

const POLL_NOTE =
  'What is there now makes no task. Checks and tasks run as you, and every member of the project sees what they find.';

/** The id comes with the form, so that one sent twice makes one subscription. */
export const subscriptionForm = (
  about: { subscriptionId: string; projectId: string; kind: SubscriptionKind },
  { connectors, zone }: { connectors: string[]; zone: string },
): ModalView => ({
  type: 'modal',
  callback_id: SUBSCRIPTION_ACTIONS.save,
  private_metadata: JSON.stringify(about),
  title: plain(KIND_LABELS[about.kind]),
  submit: plain('Subscribe'),
  close: plain('Cancel'),
  blocks: [
    ...(connectors.length ? [connectorInput(connectors)] : []),
    ...fieldsOf(zone)[about.kind].map(inputOf),
    context(about.kind === 'schedule' ? 'Its tasks run as you.' : POLL_NOTE),
  ],
});

export const noConnectorModal = (project: Project, preset: string): ModalView => ({
  type: 'modal',
  title: plain('It needs a connector'),
  close: plain('Close'),
  blocks: [
    section(
      `${projectName(project)} has no connector that can read this.\n` +
        `1. The workspace's owner adds \`${preset}\` under *Tools* in App Home.\n` +
        `2. A member adds \`${preset}\` to \`connectors\` in the project's config.\n` +
        '3. You connect it under *Tools*.',
    ),
    buttons(button('Back', SUBSCRIPTION_ACTIONS.open, { value: project.id }), configButton(project)),
  ],
});
