import type { Button, KnownBlock, ModalView, PlainTextElement, PlainTextOption } from '@slack/types';
import { ACCESS_NAMES, AccessMode } from '#contracts';
import { button, context, section } from './blocks.js';
import { escaped, oneLine } from './text.js';

/** Names the button, the form that it opens, and the form's one field. */
export const ACCESS = 'access.mode';

// Slack takes 75 characters under an option.
const SUMMARIES: Record<AccessMode, string> = {
  supervised: 'Asks before every command, file change and tool that changes something.',
  'auto-accept-edits': 'Edits files and runs commands that only read. Asks before the rest.',
  auto: 'The default. Works freely, but would ask before writing to a connected app.',
  full: 'Asks before nothing but a push or a pull request.',
};

const ALWAYS = 'In every mode a bot views files and pages freely, and asks before each push and pull request.';
const LIMITS =
  'A change applies from the next turn. A mode lets you watch what a bot does; it is no wall against a command ' +
  'that you approve. No apps can be connected yet, so Auto and Full access act alike.';

const plain = (text: string): PlainTextElement => ({ type: 'plain_text', text });

const optionOf = (mode: AccessMode): PlainTextOption => ({
  value: mode,
  text: plain(ACCESS_NAMES[mode]),
  description: plain(SUMMARIES[mode]),
});

export const accessButton = (botId: string, mode: AccessMode): Button =>
  button(`Access: ${ACCESS_NAMES[mode]}`, ACCESS, { value: botId });

export const accessModal = (
  bot: { id: string; name: string },
  mode: AccessMode,
): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  callback_id: ACCESS,
  private_metadata: bot.id,
  title: plain('Access mode'),
  submit: plain('Save'),
  close: plain('Close'),
  blocks: [
    section(`How freely may *${escaped(oneLine(bot.name), 200)}* act before it asks you?`),
    {
      type: 'input',
      block_id: ACCESS,
      label: plain('Mode'),
      element: {
        type: 'radio_buttons',
        action_id: ACCESS,
        options: AccessMode.options.map(optionOf),
        initial_option: optionOf(mode),
      },
    },
    section(ALWAYS),
    context(LIMITS),
  ],
});
