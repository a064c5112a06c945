import { z } from 'zod';
import { command, Id, SignInFailure, Time } from '#contracts';

// What GitHub has said. Only this service hears it, so these are not served to others.
const attempt = z.object({ attemptId: Id });
const polling = attempt.extend({ intervalSeconds: z.number() });

export class IssueCode extends command('person.issue-code', polling.extend({ expiresAt: Time })) {}
export class SlowPolling extends command('person.slow-polling', polling) {}
export class FailSignIn extends command('person.fail-sign-in', attempt.extend({ reason: SignInFailure })) {}
/** Names the grant that GitHub refused, so that it cannot end a newer one. */
export class EndGrant extends command('person.end-grant', z.object({ grantId: Id.optional(), cardId: Id })) {}
