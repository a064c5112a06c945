import { z } from 'zod';
import { HttpError } from '../../http-error.js';
import type { Block } from '../block-kit/blocks.js';
import { buttonsOf, type PlacedButton } from '../block-kit/buttons.js';
import { CHANNELS, PEOPLE } from '../directory.js';

export const user = z.enum(PEOPLE.map(({ id }) => id));
export const channel = z.enum(CHANNELS.map(({ id }) => id));

/** A given `value` must match. The ids only break a tie, since an edit renews them. */
export const buttonChoice = z.object({
  button: z.string(),
  value: z.string().optional(),
  block_id: z.string().optional(),
  action_id: z.string().optional(),
});

export function missing(what: string): never {
  throw new HttpError(404, what);
}

/** The entry of `actions` that Slack sends for a click on the chosen button. */
export function actionFor(blocks: Block[] | undefined, choice: z.infer<typeof buttonChoice>, now: string): object {
  const buttons = buttonsOf(blocks);
  const alike = buttons.filter(({ text, value }) => text.text === choice.button && value === (choice.value ?? value));
  const isChosen = ({ block_id, action_id }: PlacedButton): boolean =>
    block_id === (choice.block_id ?? block_id) && action_id === (choice.action_id ?? action_id);
  const found = alike.length === 1 ? alike[0] : alike.find(isChosen);
  const labels = buttons.map(({ text }) => `"${text.text}"`).join(', ') || 'none';
  const { confirm, ...button } = found ?? missing(`There is no button "${choice.button}". Buttons here: ${labels}.`);
  return { ...button, action_ts: now };
}
