import { BorrowAccessToken, Disconnect, RegisterPerson, ReportRefusedToken, RequestSignIn, SignIn } from '#contracts';
import { handler, handlersFor, reactor, Secrets, timer, type Context } from '#eventing';
import { Broker } from './broker.js';
import { DeviceFlow } from './device-flow.js';
import { GitHubSignIn } from './github-sign-in.js';
import { grantName } from './grant.js';
import { person } from './person.js';
import { findPerson, listSlackNames, readAccount } from './person.queries.js';

async function deleteGrant(personId: string, grantId: string | undefined, { get }: Context): Promise<void> {
  if (grantId) await get(Secrets).delete(grantName(personId, grantId));
}

const keepGrants = reactor('keep-github-grants', {
  'person.sign-in-requested': ({ streamId, data }, { get }) => get(DeviceFlow).issueCode(streamId, data.attemptId),
  'person.sign-in-failed': ({ streamId, data }, context) => deleteGrant(streamId, data.attemptId, context),
  'person.signed-in': ({ streamId, data }, context) => deleteGrant(streamId, data.oldGrantId, context),
  'person.signed-out': ({ streamId, data }, context) => deleteGrant(streamId, data.grantId, context),
});

export const personProviders = [
  ...[GitHubSignIn, Broker, DeviceFlow],
  ...handlersFor(person, [RegisterPerson, RequestSignIn, SignIn, Disconnect]),
  findPerson,
  listSlackNames,
  readAccount,
  handler(BorrowAccessToken, ({ data }, { get }) => get(Broker).borrow(data.personId)),
  handler(ReportRefusedToken, async ({ data }, { get }) => ({
    signedOut: !(await get(Broker).isStillSignedIn(data.personId)),
  })),
  keepGrants,
  timer('poll-sign-ins', 500, (_now, { get }) => get(DeviceFlow).pollAll()),
];
