import { z } from 'zod';
import { Id, TextRef, Title } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

export const MAX_BOTS = 12;
export const BOT_NAME_CHARS = 40;
export const BOT_INSTRUCTIONS_CHARS = 3000;

/** Slack takes no longer address for an icon. */
export const FACE_CHARS = 255;
export const ImageFace = z.url({ protocol: /^https$/ }).max(FACE_CHARS);
/** An emoji such as `:owl:`, or the address of an image. */
export const Face = z.union([z.string().regex(/^:[\w+-]{1,50}:$/), ImageFace]);

const persona = z.object({ face: Face.optional(), instructions: TextRef.optional() });
const creation = persona.extend({ owner: Id, name: Title });
const order = z.object({ by: Id });
const owned = z.object({ owner: Id });
const keepFiles = z.boolean();

export class CreateBot extends command('bot.create', creation) {}
export class ChangePersona extends command('bot.change-persona', persona.extend(order.shape)) {}
/** Switches its computer on, with no turn. */
export class StartBot extends command('bot.start', order) {}
/** Ends its turns and switches its computers off. The next message or routine wakes it. */
export class StopBot extends command('bot.stop', order) {}
export class RecordBotWaking extends command('bot.record-waking', Nothing) {}
export class DeleteBot extends command('bot.delete', order.extend({ keepFiles })) {}

export const BotEvent = z.discriminatedUnion('type', [
  event('bot.created', creation),
  event('bot.persona-changed', persona),
  event('bot.started', owned),
  event('bot.stopped', owned),
  event('bot.woken', owned),
  event('bot.deleted', owned.extend({ keepFiles })),
]);
export type BotEvent = z.infer<typeof BotEvent>;

/** `stopped` holds nothing back: it is true from Stop until Start or the bot's next turn. */
export const Bot = creation.extend({ stopped: z.boolean(), deleted: z.boolean() });
export type Bot = z.infer<typeof Bot>;
export const BotView = Bot.extend({ id: Id });
export type BotView = z.infer<typeof BotView>;

/** Finds a deleted bot too. */
export class FindBot extends query('bot.find', z.object({ id: Id }), BotView.optional()) {}
/** Oldest first, so the first is the default. Deleted bots are left out. */
export class ListBots extends query('bot.list', owned, z.array(BotView)) {}
/** The deleted bots whose files are still there. */
export class ListKeptFiles extends query('bot.kept-files', owned, z.array(z.object({ botId: Id, name: Title }))) {}

const place = owned.extend({ botId: Id });
const naming = place.extend({ name: Title });
/** `filesOf` is a deleted bot whose kept files become this one's. */
const enrolment = naming.extend({ face: Face.optional(), instructions: TextRef.optional(), filesOf: Id.optional() });
const striking = place.extend({ keepFiles });

/** A roster holds what must be true across one person's bots: their names, their number, and whose files are whose. */
export class EnrolBot extends command('roster.enrol', enrolment) {}
export class RenameBot extends command('roster.rename', naming) {}
export class StrikeBot extends command('roster.strike', striking) {}
export class DeleteKeptFiles extends command('roster.delete-files', place) {}

export const RosterEvent = z.discriminatedUnion('type', [
  event('roster.enrolled', enrolment),
  event('roster.renamed', naming),
  event('roster.struck', striking),
  event('roster.files-deleted', place),
]);
export type RosterEvent = z.infer<typeof RosterEvent>;

const profile = z.object({
  botId: Id,
  by: Id,
  name: z.string(),
  face: Face.optional(),
  instructions: z.string().max(BOT_INSTRUCTIONS_CHARS).optional(),
});

/** Both are refused as `bad-name` when the name is taken or cannot be typed before a colon. */
export class AddBot extends action('bot.add', profile.extend({ filesOf: Id.optional() }), Nothing) {}
export class EditBot extends action('bot.edit', profile, Nothing) {}

/** `failure` says why its own computer could not start, the last time it tried. */
export const BotActivity = z.object({ state: z.enum(['asleep', 'awake', 'working']), failure: z.string().optional() });
export type BotActivity = z.infer<typeof BotActivity>;

export class FindBotActivity extends query('bot.activity', z.object({ botId: Id }), BotActivity) {}
/** The person whose bot uses this computer, if a bot does. */
export class FindOwnerOfComputer extends query('bot.computer-owner', z.object({ computerId: Id }), Id.optional()) {}
