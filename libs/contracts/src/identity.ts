import { z } from 'zod';
import { Id, Time, Title } from './ids.js';
import { action, command, event, query } from './message.js';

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

/** The person's GitHub token, with over two hours left. Refused as `sign-in-again` when they have no working one. */
export class BorrowAccessToken extends action(
  'person.borrow-access-token',
  z.object({ personId: Id }),
  z.object({ token: z.string(), expiresAt: Time }),
) {}

/** Copilot answered 401 to the person's token. They are signed out only if GitHub agrees; otherwise borrow again. */
export class ReportRefusedToken extends action(
  'person.report-refused-token',
  z.object({ personId: Id }),
  z.object({ signedOut: z.boolean() }),
) {}
