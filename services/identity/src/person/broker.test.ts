import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, expect, jest, test } from '@jest/globals';
import { BorrowAccessToken, Disconnect, FindPerson, ReadAccount, RegisterPerson } from '#contracts';
import { ReportRefusedToken, RequestSignIn } from '#contracts';
import { EventStore, Secrets } from '#eventing';
import { startLocalGitHub } from '../../../../test/support/local-github.js';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { until } from '../../../../test/support/until.js';
import { SIGN_IN_CLIENTS } from '../../../playground/src/github/credentials.js';
import { IdentityModule } from '../index.js';
import { Broker } from './broker.js';
import { GitHubSignIn } from './github-sign-in.js';
import { Grant, grantName } from './grant.js';
import { person } from './person.js';

const HOUR = 3600;
const ada = { personId: 'ada' };
// Two copies of the service, which share nothing but NATS and PostgreSQL.
let servers, github, one, two, exchangesBefore;

const launch = (env = {}) => runServices(servers, { identity: IdentityModule }, { ...github.environment, ...env });
const rules = (changes) => github.control('/sign-in', changes);
const exchanges = async () => (await github.control('/sign-in')).exchanges;
const outcomesOf = async (kind) =>
  (await exchanges())
    .slice(exchangesBefore)
    .filter(({ grant }) => grant === kind)
    .map(({ outcome }) => outcome);
const borrow = () => one.send(new BorrowAccessToken(ada));
const stateOf = (id = 'ada') => one.get(EventStore).load(person, id);
const grantOf = async (grantId) => (await one.get(Secrets).read(grantName('ada', grantId), Grant)).value;
const isSignedIn = async () => Boolean((await one.send(new FindPerson({ id: 'ada' }))).github);
const works = async (token) => Boolean(await one.get(GitHubSignIn).accountOf(token));

async function requestCode(personId = 'ada') {
  const attemptId = randomUUID();
  await one.send(new RequestSignIn(personId, { attemptId, cardId: attemptId, again: true }));
  return until('the code', async () => (await one.send(new ReadAccount({ personId }))).code);
}

/** Gives the grant's id. Its first token lives for `tokenSeconds`, and later ones for eight hours. */
async function signIn(tokenSeconds, personId = 'ada') {
  await rules({ tokenSeconds });
  const { attemptId, userCode } = await requestCode(personId);
  await github.control('/device/approve', { user: 'ada', code: userCode });
  await until('the end of the attempt', async () => !(await stateOf(personId)).attempt);
  await rules({ tokenSeconds: 8 * HOUR });
  return attemptId;
}

/** Starts a borrow on the first copy whose refresh reaches GitHub only on `release`. */
async function stalledBorrow() {
  const api = one.get(GitHubSignIn);
  const refresh = api.refresh.bind(api);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const spy = jest.spyOn(api, 'refresh').mockImplementationOnce((...parts) => released.then(() => refresh(...parts)));
  const borrowed = one.get(Broker).borrow('ada');
  await until('the refresh to begin', () => spy.mock.calls.length);
  return { borrowed, release };
}

beforeAll(async () => {
  [servers, github] = await Promise.all([startServers(), startLocalGitHub()]);
  one = await launch();
  two = await launch();
  for (const id of ['ada', 'ada-again']) await one.send(new RegisterPerson(id, { name: 'Ada' }));
});
beforeEach(async () => {
  await rules({ intervalSeconds: 0 });
  exchangesBefore = (await exchanges()).length;
});
afterEach(() => jest.restoreAllMocks());
afterAll(async () => {
  await Promise.all([one?.close(), two?.close()]);
  await Promise.all([github?.stop(), servers?.stop()]);
});

test.each([8 * HOUR, null])('a token that lives %s seconds is lent as it is', async (seconds) => {
  const { tokens } = await grantOf(await signIn(seconds));
  const { token, expiresAt } = await borrow();
  expect(token).toBe(tokens.access);
  expect(Date.parse(expiresAt)).toBeGreaterThan(Date.now() + 2 * HOUR * 1000);
  expect(await outcomesOf('refresh_token')).toEqual([]);
});

test('five borrowers on each of two copies share one refresh, which is saved', async () => {
  const grantId = await signIn(2 * HOUR);
  const old = (await grantOf(grantId)).tokens;
  const borrowed = await Promise.all(
    [one, two].flatMap((copy) => [1, 2, 3, 4, 5].map(() => copy.get(Broker).borrow('ada'))),
  );
  const { access } = (await grantOf(grantId)).tokens;
  expect(new Set(borrowed.map(({ token }) => token))).toEqual(new Set([access]));
  expect([await works(old.access), await works(access)]).toEqual([false, true]);
  expect(await outcomesOf('refresh_token')).toEqual(['granted']);
});

test('a refusal that comes after another copy took the refresh over leaves the new token', async () => {
  const grantId = await signIn(HOUR);
  const { borrowed, release } = await stalledBorrow();
  await one.get(Secrets).put(grantName('ada', grantId), { ...(await grantOf(grantId)), claimedUntil: Date.now() });
  const fresh = await two.get(Broker).borrow('ada');
  release();
  expect(await borrowed).toEqual(fresh);
  expect(await outcomesOf('refresh_token')).toEqual(['granted', 'bad_refresh_token']);
  expect(await works((await borrow()).token)).toBe(true);
});

test('a refusal that comes after a new sign-in leaves the new one', async () => {
  await signIn(HOUR);
  const { borrowed, release } = await stalledBorrow();
  await github.control('/revocations', { user: 'ada' });
  const grantId = await signIn(8 * HOUR);
  release();
  expect((await borrowed).token).toBe((await grantOf(grantId)).tokens.access);
});

test('Disconnect deletes the tokens, and a refresh under way does not bring them back', async () => {
  const grantId = await signIn(HOUR);
  const { borrowed, release } = await stalledBorrow();
  await one.send(new Disconnect('ada', {}));
  await until('the tokens to go', async () => !(await grantOf(grantId)));
  release();
  await expect(borrowed).rejects.toMatchObject({ code: 'sign-in-again' });
  expect(await grantOf(grantId)).toBeUndefined();
});

test('an outage is an error, and nobody is signed out', async () => {
  await signIn(HOUR);
  for (const fault of [500, 429]) {
    await github.control('/faults', { fault, path: '/access_token' });
    await expect(borrow()).rejects.toThrow(`GitHub answered ${fault}`);
  }
  await github.control('/faults', { fault: 500, path: '/user' });
  await expect(one.send(new ReportRefusedToken(ada))).rejects.toThrow('GitHub answered 500');
  expect(await works((await borrow()).token)).toBe(true);
  expect(await one.send(new ReportRefusedToken(ada))).toEqual({ signedOut: false });
});

test('a refused refresh signs the person out and deletes the tokens', async () => {
  const grantId = await signIn(HOUR);
  await github.control('/revocations', { user: 'ada' });
  await expect(borrow()).rejects.toMatchObject({ code: 'sign-in-again' });
  expect(await isSignedIn()).toBe(false);
  await until('the tokens to go', async () => !(await grantOf(grantId)));
});

test('revoking the app on GitHub frees the account for another Slack user', async () => {
  await signIn(null);
  await signIn(null, 'ada-again');
  expect((await stateOf('ada-again')).github).toBeUndefined();
  await github.control('/revocations', { user: 'ada' });
  await signIn(null, 'ada-again');
  expect((await one.send(new FindPerson({ githubId: 1001 }))).id).toBe('ada-again');
  expect(await isSignedIn()).toBe(false);
  await one.send(new Disconnect('ada-again', {}));
});

test('polling keeps to the interval, and slows when GitHub asks', async () => {
  await rules({ intervalSeconds: 1 });
  await requestCode();
  await until('two polls', async () => (await outcomesOf('device_code')).length >= 2);
  expect(new Set(await outcomesOf('device_code'))).toEqual(new Set(['authorization_pending']));
  for (const copy of [one, two])
    jest.spyOn(copy.get(GitHubSignIn), 'exchange').mockResolvedValue({ error: 'slow_down' });
  await until('the slower interval', async () => (await stateOf()).attempt.code.intervalSeconds === 6);
  await one.send(new Disconnect('ada', {}));
});

test('a new sign-in app ends a grant of the old one, however long its token would last', async () => {
  const grantId = await signIn(null);
  const { openCardId } = await stateOf();
  await Promise.all([one.close(), two.close()]);
  two = undefined;
  const clientId = SIGN_IN_CLIENTS['oauth-app'];
  one = await launch({ ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID: clientId, ADJUTANT_GITHUB_SIGN_IN_KIND: 'oauth-app' });
  await expect(borrow()).rejects.toMatchObject({ code: 'sign-in-again' });
  expect(await isSignedIn()).toBe(false);
  expect([openCardId, (await stateOf()).openCardId]).toEqual([undefined, expect.any(String)]);
  await until('the tokens to go', async () => !(await grantOf(grantId)));
});

test('an OAuth App gives tokens that refresh, even when GitHub fails once just after giving them', async () => {
  await github.control('/faults', { fault: 500, path: '/v3/user' });
  await signIn(HOUR);
  expect((await borrow()).token).toMatch(/^gho_/);
  expect(await outcomesOf('refresh_token')).toEqual(['granted']);
});
