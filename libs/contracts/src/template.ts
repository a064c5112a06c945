import { z } from 'zod';
import { Id, Repo, Sha } from './ids.js';
import { action, Nothing, query } from './message.js';
import { Turn } from './turn.js';

export const TemplateName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,49}$/, 'must be up to 50 lower-case letters, digits, dashes or underscores');

export const STAND_IN = 'stand-in';

const Ref = z
  .string()
  .max(200)
  .regex(/^(?!.*\.\.)\w[\w./+@-]*$/, 'must name a branch, a tag or a commit');

/** With no `ref`, the repo's default branch. */
export const RepoSource = z.strictObject({ repo: Repo, ref: Ref.optional() });
export type RepoSource = z.infer<typeof RepoSource>;

export const ServiceSource = z.union([z.literal(STAND_IN), RepoSource], {
  error: `must be ${STAND_IN}, or { repo: owner/repo, ref: a branch, tag or commit }`,
});
export type ServiceSource = z.infer<typeof ServiceSource>;

/** A project's `template`, `service` and `services`. A service that is not listed is a stand-in. */
export const StackChoice = z.object({
  template: TemplateName,
  /** The one that the project's repo is. It is left out of the stack. */
  service: TemplateName.optional(),
  services: z.record(TemplateName, ServiceSource).optional(),
});
export type StackChoice = z.infer<typeof StackChoice>;

export const TemplateView = z.object({
  name: TemplateName,
  title: z.string(),
  description: z.string(),
  /** Only a `replaceable` one can be a project's `service`, or be listed in its `services`. */
  services: z.array(z.object({ name: TemplateName, description: z.string(), replaceable: z.boolean() })),
  stages: z.array(z.string()),
});
export type TemplateView = z.infer<typeof TemplateView>;

/** `warning` says why no job could have a stack here, such as that computers are not Docker's. */
export class ListTemplates extends query(
  'template.list',
  Nothing,
  z.object({ templates: z.array(TemplateView), warning: z.string().optional() }),
) {}

/** Refused, naming the key, when the catalogue has no such template or service, or the person cannot read a repo or ref. */
export class CheckStack extends query(
  'template.check',
  z.object({ stack: StackChoice, personId: Id, projectId: Id.optional() }),
  Nothing,
) {}

/** What a job's agent is told of its stack. */
export class DescribeStack extends query('template.describe', StackChoice, z.string()) {}

/**
 * Brings a job's computer to have this stack, or none. It answers within seconds, and is asked again until `ready`.
 * A stack that fails ends the turn. `key` is the turn's, by which builds reach the outbound proxy.
 */
export class RaiseStack extends action(
  'stack.raise',
  z.object({ turn: Turn, stack: StackChoice.optional(), key: z.string() }),
  z.object({ ready: z.boolean() }),
) {}

/** The commit that a ref names now. Refused when the person may not read the repo. */
export class ResolveRef extends query(
  'git.resolve-ref',
  z.object({ source: RepoSource, personId: Id, projectId: Id.optional() }),
  Sha,
) {}

/** Stores a commit's files as a tar archive, in the blob of that name. */
export class PackCommit extends action(
  'git.pack-commit',
  z.object({ repo: Repo, sha: Sha, blob: z.string() }),
  Nothing,
) {}
