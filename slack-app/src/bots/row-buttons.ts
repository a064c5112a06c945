import type { Button } from '@slack/types';
import type { BotView } from '#contracts';
import type { Context } from '#eventing';
import { accessRowButton } from '../access/row-button.js';
import { notesButton } from '../cards/notes.js';
import { watchButton } from '../cards/watch.js';

export type BotRowButton = (bot: BotView, context: Context) => Promise<Button> | Button;

/** What other parts of the app add to each bot's row in App Home. Their handlers must check whose bot it is. */
export const botRowButtons: BotRowButton[] = [
  (bot: BotView): Button => watchButton({ kind: 'bot', id: bot.id }),
  accessRowButton,
  notesButton,
];
