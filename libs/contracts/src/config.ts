import { z } from 'zod';
import { ProjectConfig } from './config-keys.js';
import { Id, Repo, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Refusal } from './refusal.js';
import type { Job } from './task.js';
import { StackChoice } from './template.js';
import { Turn } from './turn.js';

export const ConfigSource = z.enum(['file', 'settings', 'default']);
export type ConfigSource = z.infer<typeof ConfigSource>;

/** `unread` until GitHub has answered once. `ignored` are project files that lost to the one named. */
export const ProjectFileState = z.object({
  status: z.enum(['unread', 'none', 'valid', 'invalid']),
  name: z.string().optional(),
  problem: z.string().optional(),
  ignored: z.array(z.string()).default([]),
});
export type ProjectFileState = z.infer<typeof ProjectFileState>;

export const ConfigView = z.object({
  config: ProjectConfig,
  /** Every key, as in `commands.test`, with its value as YAML. */
  keys: z.array(z.object({ key: z.string(), value: z.string().optional(), source: ConfigSource })),
  file: ProjectFileState,
  /** Why the file could not be read just now, so that this shows the last reading. */
  unreachable: z.string().optional(),
  /** What is allowed, but is probably a mistake. */
  warnings: z.array(z.string()),
  /** `stackDigest` changes when the settings' template, service or services do. */
  settings: z.object({ text: z.string(), version: z.number(), by: Id.optional(), stackDigest: z.string() }),
});
export type ConfigView = z.infer<typeof ConfigView>;

/** Only a `fresh` one calls GitHub. With `by`, it is refused unless that person is a member. */
export class ReadProjectConfig extends query(
  'config.read',
  z.object({ projectId: Id, fresh: z.boolean().default(false), by: Id.optional() }),
  ConfigView,
) {}

/** The config that a job was dispatched with. */
export async function configOfJob(
  { config, commands, places, stack }: Job,
  texts: { find(ref: string): Promise<string | undefined> },
): Promise<ProjectConfig> {
  if (!config) return ProjectConfig.parse({ commands, workers: { max: places }, ...stack });
  const pinned = await texts.find(config);
  if (pinned === undefined) throw new Refusal('gone', 'The project of this job no longer exists.');
  return ProjectConfig.parse(JSON.parse(pinned));
}

const change = z.object({ projectId: Id, by: Id });

/** Refused as `settings-changed` unless `basedOn` is still their version. */
export class SaveSettings extends action(
  'config.save-settings',
  change.extend({ text: z.string(), basedOn: z.number() }),
  Nothing,
) {}
/** Sets the settings' three template keys, and keeps the rest. `basedOn` is their digest. */
export class ChooseStack extends action(
  'config.choose-stack',
  change.extend({ choice: z.union([StackChoice, z.enum(['none', 'as-in-file'])]), basedOn: z.string() }),
  Nothing,
) {}
/** The repo's default branch has moved. */
export class RereadProjectFiles extends action('config.reread-files', z.object({ repo: Repo }), Nothing) {}

/** So that a card can show all of it. */
export const MAX_PROPOSAL = 2500;

/** Changes nothing until a member accepts. It replaces the project's open proposal. */
export class ProposeSettings extends action(
  'config.propose-settings',
  z.object({ proposalId: Id, projectId: Id, turn: Turn, yaml: z.string(), reason: z.string().max(500) }),
  Nothing,
) {}
export class AnswerProposal extends action(
  'config.answer-proposal',
  change.extend({ proposalId: Id, accept: z.boolean() }),
  Nothing,
) {}

/** What a proposal's `text` holds. */
export const ProposalText = z.object({ yaml: z.string(), reason: z.string() });
export type ProposalText = z.infer<typeof ProposalText>;

export const Proposal = z.object({ proposalId: Id, turn: Turn, text: TextRef });
export type Proposal = z.infer<typeof Proposal>;

export const ProposalOutcome = z.enum(['accepted', 'declined', 'outdated']);
export type ProposalOutcome = z.infer<typeof ProposalOutcome>;

/** `at` is when the reading began. */
const fileReading = z.object({ reading: TextRef, at: Time });
const settings = z.object({ text: TextRef, by: Id });

// The stream's id is the project's.
export class RecordFileReading extends command('config.record-reading', fileReading) {}
/** With a `proposalId`, the change is that proposal's acceptance. */
export class ChangeSettings extends command(
  'config.change-settings',
  settings.extend({ basedOn: z.number(), proposalId: Id.optional() }),
) {}
export class OpenProposal extends command('config.open-proposal', Proposal) {}
export class DeclineProposal extends command('config.decline-proposal', z.object({ proposalId: Id, by: Id })) {}
export class ClearConfig extends command('config.clear', Nothing) {}

export const ConfigEvent = z.discriminatedUnion('type', [
  event('config.file-read', fileReading),
  event('config.settings-changed', settings),
  event('config.proposed', Proposal),
  event('config.proposal-closed', Proposal.extend({ outcome: ProposalOutcome, by: Id.optional() })),
  event('config.cleared', Nothing),
]);
export type ConfigEvent = z.infer<typeof ConfigEvent>;
