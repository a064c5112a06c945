import { z } from 'zod';
import { Id, Repo } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { ProjectView } from './project.js';

export const ProjectName = ProjectView.shape.name;

const channel = z.string().min(1);
const entry = ProjectView;
/** The projects that the ledger's rows hold, since some were made before the registry, or by a seed. */
const existing = { existing: z.array(entry) };
const wish = z.object({ projectId: Id, workspaceId: Id, repo: Repo, name: ProjectName.optional(), by: Id });
const placing = z.object({ projectId: Id, by: Id });
/** With `ifFree`, neither a channel nor a project is taken from the other that it has. */
const binding = placing.extend({ channel, ifFree: z.boolean().optional() });
const bound = placing.extend({ channel });
const striking = z.object({ projectId: Id, repo: Repo });

export class EnrolProject extends command('registry.enrol', wish.extend(existing)) {}
export class AssignChannel extends command(
  'registry.assign-channel',
  binding.extend({ ...existing, workspaceIds: z.array(Id) }),
) {}
export class FreeChannel extends command('registry.free-channel', bound.extend(existing)) {}
export class StrikeProject extends command('registry.strike', striking) {}

export const RegistryEvent = z.discriminatedUnion('type', [
  event('registry.adopted', entry),
  event('registry.enrolled', entry),
  event('registry.bound', bound),
  /** `replaced`: another project gets the channel. */
  event('registry.unbound', bound.extend({ replaced: z.boolean().optional() })),
  event('registry.struck', striking),
]);
export type RegistryEvent = z.infer<typeof RegistryEvent>;

/** `repo` is as `LookUpRepo` gave it. A workspace that has that repo already gives its project, under another id. */
export class AddProject extends action('project.add', wish, ProjectView) {}
/** The caller has checked with Slack that the person and the app are in the channel. */
export class BindProject extends action('project.bind', binding, ProjectView) {}
/** Does nothing unless that is still the project's channel. */
export class UnbindProject extends action('project.unbind', bound, Nothing) {}

/** Whether a project of this repo has ever been deleted. */
export class WasProjectRepo extends query('project.had-repo', z.object({ repo: Repo }), z.boolean()) {}

export const RepoLookUp = z.object({
  /** Absent alike for a repo that does not exist, that the person may not see, or that is private and lacks the app. */
  found: z.object({ repo: Repo, installed: z.boolean(), canWrite: z.boolean() }).optional(),
  installUrl: z.url(),
});
export type RepoLookUp = z.infer<typeof RepoLookUp>;

/** A repo as this person may see it, in GitHub's own spelling. */
export class LookUpRepo extends query('github.look-up-repo', z.object({ repo: Repo, personId: Id }), RepoLookUp) {}

/** `sleeping`: it has had computers, and all are off. */
export class FindProjectActivity extends query(
  'project.activity',
  z.object({ projectId: Id }),
  z.enum(['idle', 'working', 'sleeping']),
) {}
export class FindProjectOfComputer extends query('project.of-computer', z.object({ computerId: Id }), Id.optional()) {}
