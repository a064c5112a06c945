import { ImageFace } from '#contracts';
import { EMOJI_FACES, NO_EMOJI, type Profile } from '../cards/bot-modals.js';
import { commandIn } from '../commands/command-in.js';
import type { CommandWords } from '../commands/typed-command.js';
import { FieldError, type Submission } from '../controls/controls.js';

/** A command is read before a name is, so "Search party: hello" would never reach a bot of that name. */
function commandLike(name: string, commands: CommandWords[]): string | undefined {
  const typed = name.normalize('NFKC');
  return [`${typed}:`, `${typed}: hello`]
    .map((text) => commandIn(commands, { text, attachments: [] }, { direct: true, appUser: '' })?.command.word)
    .find(Boolean);
}

function faceIn({ emoji = NO_EMOJI, image }: Submission['values']): string | undefined {
  if (emoji !== NO_EMOJI) {
    if (!EMOJI_FACES.has(emoji)) throw new FieldError('emoji', 'Pick a face from the list.');
    if (image) throw new FieldError('image', 'A bot has one face. Empty this field, or pick "No emoji" above.');
    return emoji;
  }
  if (!image) return undefined;
  const url = URL.canParse(image) ? new URL(image) : undefined;
  if (url?.username || url?.password)
    throw new FieldError('image', 'Others see this address, so it cannot hold a login.');
  const { data: address } = ImageFace.safeParse(url?.href);
  if (!address) throw new FieldError('image', 'Give a short address that starts with https://.');
  return address;
}

/** What a filled-in form says of a bot. The other rules for names are the roster's. */
export function profileIn(values: Submission['values'], commands: CommandWords[]): Profile & { name: string } {
  const { name = '', instructions } = values;
  const word = commandLike(name, commands);
  if (word)
    throw new FieldError('name', `A message to that name would be read as the command "${word}". Pick another.`);
  return { name, face: faceIn(values), instructions };
}
