import { z } from 'zod';
import { Id, Time, Title } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

const GitHubAccount = z.object({ login: z.string().min(1).max(39), id: z.number().int() });
const registration = z.object({ name: Title });

export const SignInFailure = z.enum([
  'expired',
  'denied',
  'cancelled',
  'account-taken',
  'unreachable',
  'not-set-up',
  'wrong-client-id',
  'device-flow-off',
]);
export type SignInFailure = z.infer<typeof SignInFailure>;

/** One try at signing in, and the card that shows it. One that succeeds becomes the grant, under the same id. */
const attempt = z.object({ attemptId: Id, cardId: Id });
const signIn = z.object({ github: GitHubAccount, plan: z.string().optional(), attemptId: Id.optional() });
/** A person has one open card, so a new one takes the place of the last. */
const oldCardId = Id.optional();

/** A person's id is their Slack user id. */
export class RegisterPerson extends command('person.register', registration) {}
/** Starts the device flow, unless one is under way. Someone who is signed in gets one only when they ask `again`. */
export class RequestSignIn extends command('person.request-sign-in', attempt.extend({ again: z.boolean() })) {}
export class SignIn extends command('person.sign-in', signIn) {}
export class Disconnect extends command('person.disconnect', Nothing) {}
export const PersonEvent = z.discriminatedUnion('type', [
  event('person.registered', registration),
  event('person.sign-in-requested', attempt.extend({ oldCardId })),
  event('person.code-issued', attempt.extend({ expiresAt: Time, intervalSeconds: z.number() })),
  event('person.polling-slowed', z.object({ intervalSeconds: z.number() })),
  event('person.sign-in-failed', attempt.extend({ reason: SignInFailure })),
  event('person.signed-in', signIn.extend({ cardId: Id.optional(), oldGrantId: Id.optional() })),
  event(
    'person.signed-out',
    z.object({ reason: z.enum(['disconnected', 'refused']), grantId: Id.optional(), cardId: Id.optional(), oldCardId }),
  ),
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

/** Whoever is signed in with this GitHub login, or with none given, anyone who is signed in. */
export class FindSignedIn extends query(
  'person.find-signed-in',
  z.object({ login: z.string().optional() }),
  z.object({ id: Id, github: GitHubAccount }).optional(),
) {}

export const SignInCode = z.object({ attemptId: Id, userCode: z.string(), url: z.string(), expiresAt: Time });
export type SignInCode = z.infer<typeof SignInCode>;

export const Account = z.object({
  login: z.string().optional(),
  /** The Copilot plan that GitHub named at sign-in. */
  plan: z.string().optional(),
  code: SignInCode.optional(),
});
export type Account = z.infer<typeof Account>;

/** For that person's eyes only, since it holds the code they are to enter. */
export class ReadAccount extends query('person.read-account', z.object({ personId: Id }), Account) {}

/** Asks Slack whether the person may use the app now. It fails, and never says yes, when Slack cannot tell. */
export class MayUseApp extends query('person.may-use-app', z.object({ personId: Id }), z.boolean()) {}

/** Whether Slack says that the account is deactivated. It fails, and never says yes, when Slack cannot tell. */
export class IsDeactivated extends query('person.is-deactivated', z.object({ personId: Id }), z.boolean()) {}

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
