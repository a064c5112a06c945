import type { KnownBlock, ModalView, PlainTextOption } from '@slack/types';
import { BOT_INSTRUCTIONS_CHARS, BOT_NAME_CHARS, FACE_CHARS } from '#contracts';
import { section } from './blocks.js';
import { botName, BOTS } from './bots.js';
import { plain } from './workspaces.js';

export const NO_EMOJI = 'none';
export const EMOJI_FACES = new Map([
  [':robot_face:', 'Robot'],
  [':owl:', 'Owl'],
  [':fox_face:', 'Fox'],
  [':cat:', 'Cat'],
  [':octopus:', 'Octopus'],
  [':bee:', 'Bee'],
  [':compass:', 'Compass'],
  [':rocket:', 'Rocket'],
  [':books:', 'Books'],
  [':mag:', 'Magnifier'],
  [':hammer_and_wrench:', 'Tools'],
  [':shield:', 'Shield'],
]);

export const KEEP_FILES = 'keep';
export const DELETE_FILES = 'delete';

export interface Profile {
  name?: string;
  face?: string;
  instructions?: string;
}

const option = (value: string, label: string): PlainTextOption => ({ value, text: { ...plain(label), emoji: true } });

function profileFields({ name, face, instructions }: Profile): KnownBlock[] {
  const none = option(NO_EMOJI, 'No emoji');
  const options = [none, ...[...EMOJI_FACES].map(([emoji, label]) => option(emoji, `${emoji} ${label}`))];
  return [
    {
      type: 'input',
      block_id: 'name',
      label: plain('Name'),
      hint: plain('Begin a thread with this name and a colon to talk to this bot.'),
      element: { type: 'plain_text_input', action_id: 'name', max_length: BOT_NAME_CHARS, initial_value: name },
    },
    {
      type: 'input',
      block_id: 'emoji',
      optional: true,
      label: plain('Face'),
      element: {
        type: 'static_select',
        action_id: 'emoji',
        options,
        initial_option: options.find(({ value }) => value === face) ?? none,
      },
    },
    {
      type: 'input',
      block_id: 'image',
      optional: true,
      label: plain('Or the address of an image'),
      hint: plain('It starts with https://, and Slack must be able to fetch it without signing in.'),
      element: {
        type: 'plain_text_input',
        action_id: 'image',
        max_length: FACE_CHARS,
        initial_value: face?.startsWith(':') ? undefined : face,
      },
    },
    {
      type: 'input',
      block_id: 'instructions',
      optional: true,
      label: plain('Instructions'),
      hint: plain('What it is for, and how it should work. It follows them in channels too, so put no secrets here.'),
      element: {
        type: 'plain_text_input',
        action_id: 'instructions',
        multiline: true,
        max_length: BOT_INSTRUCTIONS_CHARS,
        initial_value: instructions,
      },
    },
  ];
}

const form = (callback_id: string, about: string, title: string, submit: string, blocks: KnownBlock[]): ModalView => ({
  type: 'modal',
  callback_id,
  private_metadata: about,
  title: plain(title),
  submit: plain(submit),
  close: plain('Cancel'),
  blocks,
});

/** `nonce` makes a form that is sent twice create one bot. */
export const newBotModal = (nonce: string, files?: { botId: string; name: string }): ModalView =>
  form(BOTS.create, `${nonce}/${files?.botId ?? ''}`, 'New bot', 'Create', [
    ...(files ? [section(`Its computer starts with the files of *${botName(files.name)}*.`)] : []),
    ...profileFields({}),
  ]);

export const editBotModal = (botId: string, profile: Profile): ModalView =>
  form(BOTS.edit, botId, 'Edit bot', 'Save', profileFields(profile));

export function deleteBotModal({ id, name }: { id: string; name: string }): ModalView {
  const keep = option(KEEP_FILES, 'Keep its files, for a new bot or to delete later');
  return form(BOTS.delete, id, 'Delete bot', 'Delete', [
    section(
      `Delete *${botName(name)}*? It stops now, and its conversations, notes and routines are gone for good. ` +
        'Its messages stay in Slack, and the tasks it handed to projects go on.',
    ),
    {
      type: 'input',
      block_id: 'files',
      label: plain('The files on its computer'),
      element: {
        type: 'radio_buttons',
        action_id: 'files',
        options: [keep, option(DELETE_FILES, 'Delete its files too')],
        initial_option: keep,
      },
    },
  ]);
}
