import { z } from 'zod';
import { Id, Title } from './ids.js';
import { command, event, query } from './message.js';

const GitHubAccount = z.object({ login: z.string().min(1).max(39), id: z.number().int() });
const registration = z.object({ name: Title });
const signIn = z.object({ github: GitHubAccount });

/** A person's id is their Slack user id. */
export class RegisterPerson extends command('person.register', registration) {}
export class SignIn extends command('person.sign-in', signIn) {}
export const PersonEvent = z.discriminatedUnion('type', [
  event('person.registered', registration),
  event('person.signed-in', signIn),
]);
export type PersonEvent = z.infer<typeof PersonEvent>;

const workspace = z.object({ name: Title, owner: Id });
const member = z.object({ personId: Id });

export class CreateWorkspace extends command('workspace.create', workspace) {}
export class AddMember extends command('workspace.add-member', member.extend({ by: Id })) {}
export const WorkspaceEvent = z.discriminatedUnion('type', [
  event('workspace.created', workspace),
  event('workspace.member-added', member),
]);
export type WorkspaceEvent = z.infer<typeof WorkspaceEvent>;

export const PersonView = z.object({
  id: Id,
  name: z.string(),
  github: GitHubAccount.optional(),
  workspaceIds: z.array(Id),
});
export type PersonView = z.infer<typeof PersonView>;

export class FindPerson extends query(
  'person.find',
  z.union([z.object({ id: Id }), z.object({ githubId: z.number().int() })]),
  PersonView.optional(),
) {}
