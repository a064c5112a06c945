import { z } from 'zod';
import { Cli } from '#worker-protocol';
import { Id, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

/** The name of a connection's folder. */
export const ConnectionName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be up to 40 lower-case letters, digits or dashes, and start with a letter');

/** The most that an input in Slack takes. */
export const MAX_CONNECTION_VALUE = 3000;

/** Something that a person types to connect. A `secret` is never shown again. */
export const ConnectionField = z.object({
  key: z.string(),
  label: z.string(),
  kind: z.enum(['text', 'url', 'host', 'secret']),
  hint: z.string().optional(),
  default: z.string().optional(),
  optional: z.boolean(),
  multiline: z.boolean(),
});
export type ConnectionField = z.infer<typeof ConnectionField>;

/** `outdated`: its folder now wants something that was not given. `withdrawn`: its folder is gone. */
export const ConnectionView = z.object({
  name: ConnectionName,
  title: z.string(),
  description: z.string(),
  /** Where the vendor says how to get a token. */
  help: z.string().optional(),
  command: z.string().optional(),
  hasCheck: z.boolean(),
  fields: z.array(ConnectionField),
  state: z.enum(['off', 'on', 'outdated', 'withdrawn']),
  /** What was typed, but for secrets, of which `savedSecrets` has the keys. */
  values: z.record(z.string(), z.string()),
  savedSecrets: z.array(z.string()),
});
export type ConnectionView = z.infer<typeof ConnectionView>;

const whose = z.object({ personId: Id, name: ConnectionName });

export class ListConnections extends query('connection.list', z.object({ personId: Id }), z.array(ConnectionView)) {}
/** Not a command, since no value may reach the log. With any `problems`, which go by field, nothing is stored. */
export class SaveConnection extends action(
  'connection.save',
  whose.extend({ values: z.record(z.string(), z.string()) }),
  z.object({ problems: z.record(z.string(), z.string()) }),
) {}
export class RemoveConnection extends action('connection.remove', whose, Nothing) {}

/** Addressed by the person's id. */
export class NoteConnection extends command('connection.note', whose.extend({ on: z.boolean() })) {}
/** `saved` comes again whenever the values change. */
export const ConnectionEvent = z.discriminatedUnion('type', [
  event('connection.saved', whose),
  event('connection.removed', whose),
]);
export type ConnectionEvent = z.infer<typeof ConnectionEvent>;

/** For a turn of one of this person's bots, in a DM. `others` are the titles of the tools that they could connect. */
export class ReleaseClis extends query(
  'connection.release',
  z.object({ personId: Id }),
  z.object({ clis: z.array(Cli), others: z.array(z.string()) }),
) {}

/** `words` are the command and those of its subcommands that its definition names. No argument is among them. */
const run = whose.extend({ botId: Id, turnId: Id, words: z.array(z.string().max(100)).max(20), reads: z.boolean() });
const exit = z.object({ turnId: Id, exitCode: z.number().int().min(0).max(255) });

/** Addressed by the run's id, with only subcommands as `words`. Refused once the person has disconnected. */
export class BeginCliRun extends command('cli-run.begin', run) {}
export class EndCliRun extends command('cli-run.end', exit) {}
export const CliRunEvent = z.discriminatedUnion('type', [event('cli-run.begun', run), event('cli-run.ended', exit)]);
export type CliRunEvent = z.infer<typeof CliRunEvent>;

/** One with no `exitCode` is still going, or was cut off. */
export const CliRunView = run.extend({ id: Id, at: Time, exitCode: z.number().optional() });
export type CliRunView = z.infer<typeof CliRunView>;

/** The newest first. */
export class ListCliRuns extends query(
  'cli-run.list',
  z.object({ personId: Id, skip: z.number().int().min(0), take: z.number().int().min(1).max(100) }),
  z.object({ runs: z.array(CliRunView), total: z.number() }),
) {}
