import type { Button, KnownBlock } from '@slack/types';
import type { BotActivity, BotView, ModelPick } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import { keyOf, MODELS } from './models.js';
import { modelLabel } from './terms.js';
import { escaped, oneLine } from './text.js';
import { confirmed } from './workspaces.js';

/** One that opens a form names that form too. */
export const BOTS = {
  create: 'bots.create',
  edit: 'bots.edit',
  start: 'bots.start',
  stop: 'bots.stop',
  delete: 'bots.delete',
  inherit: 'bots.inherit',
  deleteFiles: 'bots.delete-files',
} as const;

export const NO_BOTS = 'You have no bot. Press *New bot* to make one.';

export const botName = (name: string): string => escaped(oneLine(name), 300);

export interface BotRow {
  bot: Pick<BotView, 'id' | 'name' | 'face' | 'stopped'>;
  isDefault: boolean;
  activity: BotActivity;
  pick: ModelPick;
  /** What other parts of the app offer for it. */
  more: Button[];
}

function standingOf({ bot, activity: { state, failure } }: BotRow): string {
  if (state === 'working') return ':large_blue_circle: Working';
  if (state === 'awake') return ':large_green_circle: Awake';
  if (failure) return `:warning: Asleep. ${escaped(oneLine(failure), 500)}`;
  return `:zzz: ${bot.stopped ? 'Stopped' : 'Asleep'}. The next message or routine wakes it.`;
}

export function botRowBlocks(row: BotRow): KnownBlock[] {
  const { bot, isDefault, activity, pick, more } = row;
  const name = botName(bot.name);
  const about = { value: bot.id };
  // Slack refuses a whole view over one image that it cannot fetch, so only an emoji is shown here.
  const face = bot.face?.startsWith(':') ? `${bot.face}  ` : '';
  const reach = isDefault ? 'Answers unless you name another bot' : `Begin a thread with "${name}: …"`;
  const asleep = activity.state === 'asleep';
  return [
    section(`${face}*${name}*\n${standingOf(row)}`),
    context(`${reach}  ·  ${modelLabel(pick)}`),
    buttons(
      asleep ? button('Start', BOTS.start, about) : button('Stop', BOTS.stop, about),
      button('Edit', BOTS.edit, about),
      button('Model', MODELS.model, { value: keyOf({ kind: 'bot', id: bot.id }) }),
      ...more,
      button('Delete', BOTS.delete, { ...about, style: 'danger' }),
    ),
  ];
}

export const keptFilesBlocks = ({ botId: value, name }: { botId: string; name: string }): KnownBlock[] => [
  section(`:package:  *Files of ${botName(name)}*\nKept when the bot was deleted.`),
  buttons(
    button('New bot with these files', BOTS.inherit, { value }),
    button('Delete files', BOTS.deleteFiles, { value, ...confirmed('Delete', 'These files cannot be brought back.') }),
  ),
];

export const newBotBlock = (): KnownBlock => buttons(button('New bot', BOTS.create, { style: 'primary' }));
