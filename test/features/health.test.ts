import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { ListRunningTurns, ReadHealth, ReadHealthHistory, RefreshHealth, RemoveConnection } from '#contracts';
import { Disconnect, IsDeactivated, RemoveService, SaveConnection, SaveEnvironment, SignIn } from '#contracts';
import { AddConnector, ListWorkspaces, SetConnectorToken } from '#contracts';
import { Secrets, Texts } from '#eventing';
import { Prober } from '../../services/connectors/src/health/prober.js';
import { Rounds } from '../../services/connectors/src/health/rounds.js';
import { startCompanyProxy } from '../support/company.js';
import { refOf, stateOf } from '../support/connector-access.js';
import { filesHolding } from '../support/files-holding.js';
import { startHealthSite } from '../support/health-site.js';
import { contentOf } from '../support/playground.js';
import { startSlackApp } from '../support/slack-app.js';
import { until } from '../support/until.js';

let rig, slack, site;
const send = (message) => rig.core.send(message);
const prober = () => rig.core.get(Prober);

/** No name is looked up, and a busy machine makes nothing slow or late. */
function tame() {
  Object.assign(prober().guard, { resolve: async () => [], network: { companyCertificates: [] } });
  Object.assign(prober().patience, { slowMs: 600_000, deadlineMs: 600_000 });
}

beforeAll(async () => {
  site = await startHealthSite();
  ({ slack } = rig = await startSlackApp(site.env));
});
beforeEach(tame);
afterEach(async () => {
  for (const personId of ['ada', 'ben']) {
    for (const { id, kind } of await read(personId)) {
      const name = id.replace('connection-', '');
      await send(
        kind === 'service' ? new RemoveService({ personId, serviceId: id }) : new RemoveConnection({ personId, name }),
      );
    }
  }
});
afterAll(async () => {
  await rig?.stop();
  site?.stop();
});

const read = (personId = 'ada') => send(new ReadHealth({ personId }));
const refresh = (personId = 'ada') => send(new RefreshHealth({ personId, wait: true }));
const historyOf = (subjectId, personId = 'ada') => send(new ReadHealthHistory({ personId, subjectId }));
const resultOf = async (name, personId = 'ada') => {
  const latest = (await read(personId)).find((one) => one.name === name)?.parts[0].latest;
  return latest && `${latest.state}: ${latest.detail}`;
};
const checked = async (name) => (await refresh(), resultOf(name));
const failing = (response) => response.writeHead(503).end('{"status":"DOWN","password":"from-the-body"}');

/** Resolves once it has its first result. */
async function add(name, fields = {}) {
  const ids = { personId: 'ada', serviceId: name, environmentId: randomUUID(), isNew: true, testFirst: false };
  const typed = { ...ids, environment: 'prod', url: `${site.origin}/app/${name}`, auth: 'none', ...fields };
  await send(new SaveEnvironment({ ...typed, newService: { name, icon: 'web' } }));
  const parts = async () => (await read(typed.personId)).flatMap(({ parts }) => parts);
  await until('its first check', async () => (await parts()).find(({ id }) => id === typed.environmentId)?.latest);
  return typed;
}

describe('services', () => {
  test('each is sent its own secret, which is sealed, never comes back, and follows no redirect', async () => {
    site.apps['/app/moved'] = (response) => response.writeHead(302, { location: '/app/elsewhere' }).end();
    await add('moved', { auth: 'bearer', secret: 'bearer-of-moved' });
    await add('keyed', { auth: 'header', header: 'X-Api-Key', secret: 'value-of-keyed' });
    expect(site.asked('/app/moved')[0].headers.authorization).toBe('Bearer bearer-of-moved');
    expect(site.asked('/app/keyed')[0].headers).toMatchObject({ 'x-api-key': 'value-of-keyed' });
    expect(await resultOf('moved')).toMatch(/^down: Answered 302/);
    expect(site.asked('/app/elsewhere')).toEqual([]);
    expect(JSON.stringify(await read())).not.toMatch(/bearer-of|value-of/);
    expect(filesHolding(rig.servers.home, ['bearer-of-moved', 'value-of-keyed', '/app/keyed'])).toEqual([]);
    expect(await read('ben')).toEqual([]);
    expect(await historyOf('keyed', 'ben')).toEqual([]);
  });

  test('an endless answer is cut, a late one is down, and a long one is slow', async () => {
    site.apps['/app/endless'] = (response) => response.write(`{"status":"DOWN","rest":"${'x'.repeat(70_000)}`);
    await add('endless');
    expect(await resultOf('endless')).toBe('down: Answered 200 and reports DOWN');
    prober().patience.slowMs = 0;
    await add('long');
    expect(await resultOf('long')).toMatch(/^slow: /);
    site.apps['/app/late'] = (response) => response.write('{');
    prober().patience.deadlineMs = 100;
    await add('late');
    expect(await resultOf('late')).toBe('down: No answer within 0.1 s');
  });

  test('a name that resolves to a metadata address is refused, and a private one is not', async () => {
    // Every route leads to this proxy, so nothing is dialled even if the guard should fail.
    const proxy = await startCompanyProxy({});
    try {
      const names = { 'inside.test': ['10.1.2.3'], 'sly.test': ['10.1.2.3', '169.254.169.254'] };
      prober().guard.network = { companyCertificates: [], proxy: { url: proxy.url, by: 'address', except: [] } };
      prober().guard.resolve = async (host) => names[host].map((address) => ({ address, family: 4 }));
      await add('sly', { url: 'http://sly.test/' });
      expect(await resultOf('sly')).toMatch(/^unknown: .*metadata/);
      expect(proxy.asked).toEqual([]);
      await add('inside', { url: 'http://inside.test/' });
      expect(await resultOf('inside')).toMatch(/^healthy/);
      expect(proxy.asked).toEqual(['CONNECT 10.1.2.3:80']);
    } finally {
      proxy.stop();
    }
  });

  test("four are checked at once, and one person's do not hold up another's", async () => {
    for (const environment of ['a', 'b', 'c', 'd', 'e', 'f']) await add('wide', { environment });
    const held = [];
    site.apps['/app/wide'] = (response) => held.push(response);
    await send(new RefreshHealth({ personId: 'ada', wait: false }));
    await until('four requests', () => held.length >= 4);
    await add('other', { personId: 'ben' });
    expect(held).toHaveLength(4);
    delete site.apps['/app/wide'];
    held.forEach((response) => response.end());
    await until('all six', async () => (await historyOf('wide')).every(({ checks }) => checks === 2));
  });

  test("history outlives a restart, and an old URL's checks do not speak for a new one", async () => {
    const typed = await add('kept');
    site.apps['/app/kept'] = failing;
    await refresh();
    await rig.restartCore(site.env);
    tame();
    expect(await historyOf('kept')).toMatchObject([{ checks: 2, changes: [{ state: 'down' }, { state: 'healthy' }] }]);
    await add('kept', { ...typed, isNew: false, url: `${site.origin}/app/new` });
    expect(await historyOf('kept')).toMatchObject([{ checks: 1, healthy: 1 }]);
  });
});

describe('connections', () => {
  async function connect(name, title, values, personId = 'ada') {
    expect(await send(new SaveConnection({ personId, name, values }))).toEqual({ problems: {} });
    return until(`${title}'s first check`, () => resultOf(title, personId));
  }

  test("Google's key is exchanged here for a token, which is used until it is refused", async () => {
    expect(await connect('google-cloud', 'Google Cloud', { project: 'acme-prod', key: site.googleKey })).toMatch(
      /^healthy/,
    );
    site.incidents = 2;
    expect(await checked('Google Cloud')).toBe('down: Active incidents: 2');
    expect(site.asked('/token')).toHaveLength(1);
    site.tokens.clear();
    expect(await checked('Google Cloud')).toBe('down: Active incidents: 2');
    expect(site.asked('/token')).toHaveLength(2);
    expect(JSON.stringify(site.requests)).not.toMatch(/PRIVATE|theirs/);
  });

  test('a key that Looker refuses is never shown as healthy', async () => {
    const values = { url: site.origin, clientId: 'looker-id', clientSecret: 'looker-secret' };
    expect(await connect('looker', 'Looker', values)).toMatch(/^healthy/);
    await connect('looker', 'Looker', { ...values, clientSecret: 'another-secret' });
    await until('the new key to be tried', async () =>
      /^unknown: Its sign-in answered 404/.test(await resultOf('Looker')),
    );
  });

  test('the clock checks connections every five minutes, but no service, and nothing of someone signed out', async () => {
    const values = { url: site.origin, token: 'dynatrace-token' };
    await add('unclocked', { personId: 'ben' });
    expect(await connect('dynatrace', 'Dynatrace', values, 'ben')).toMatch(/^healthy/);
    const checks = async () => (await historyOf('connection-dynatrace', 'ben'))[0].checks;
    const [rounds, start] = [rig.core.get(Rounds), Date.now()];
    const after = (minutes) => rounds.runDue(new Date(start + minutes * 60_000));
    site.problems = 3;
    await after(5);
    expect(await resultOf('Dynatrace', 'ben')).toBe('down: Open problems: 3');
    await after(9.9);
    expect(await checks()).toBe(2);
    await after(10);
    expect(await checks()).toBe(3);
    expect(site.asked('/app/unclocked')).toHaveLength(1);

    await send(new Disconnect('ben', {}));
    await after(15);
    expect(await checks()).toBe(3);
    await expect(refresh('ben')).rejects.toThrow('Sign in first');
    await send(new SignIn('ben', { github: { login: 'ben', id: 2 } }));
  });

  test('the timer runs a round that is due', async () => {
    site.problems = 0;
    await connect('dynatrace', 'Dynatrace', { url: site.origin, token: 'dynatrace-token' });
    site.problems = 7;
    await rig.core.get(Rounds).due.put('ada', { personId: 'ada', dueAt: 0 });
    await until('the round', async () => (await resultOf('Dynatrace')) === 'down: Open problems: 7');
  });

  test('what someone connects while signed out is not dialled', async () => {
    await send(new Disconnect('ben', {}));
    const values = { url: `${site.origin}/signed-out`, token: 'dynatrace-token' };
    const plan = jest.spyOn(rig.core.get(Rounds), 'plan');
    const whose = { personId: 'ben', name: 'dynatrace' };
    await send(new SaveConnection({ ...whose, values }));
    await send(new SaveConnection({ ...whose, values }));
    await until('the first save to be dealt with', () => plan.mock.calls.filter(([id]) => id === 'ben').length >= 2);
    await send(new RemoveConnection(whose));
    await send(new SignIn('ben', { github: { login: 'ben', id: 2 } }));
    expect(JSON.stringify(site.requests)).not.toContain('/signed-out');
  });

  test("a deactivated person's tokens are deleted, and nobody else's", async () => {
    const [{ id: workspaceId }] = await send(new ListWorkspaces({ personId: 'ben' }));
    const settings = { title: 'Notes', url: `${site.origin}/mcp`, auth: 'token' };
    const notes = await send(new AddConnector({ workspaceId, by: 'ada', requestId: 'add', name: 'notes', settings }));
    for (const personId of ['ada', 'ben']) {
      await send(new SetConnectorToken({ ...refOf(notes, personId), token: 'token-of-theirs' }));
      await add('theirs', { personId, auth: 'bearer', secret: 'bearer-of-theirs' });
      await connect('dynatrace', 'Dynatrace', { url: site.origin, token: 'dynatrace-token' }, personId);
    }
    const setDeactivated = async (deleted) => {
      await slack.post('/slack/people/ben', { deleted });
      await until('Slack to say so', async () => (await send(new IsDeactivated({ personId: 'ben' }))) === deleted);
    };
    await setDeactivated(true);
    // Its timer looks at each start, and then hourly.
    await rig.restartCore(site.env);
    tame();
    await until('them to go', async () => (await stateOf(rig.core, notes, 'ben')) === 'connect');
    expect(await read('ben')).toEqual([]);
    expect(await stateOf(rig.core, notes, 'ada')).toBe('ready');
    await setDeactivated(false);
    expect(await rig.core.get(Secrets).namesUnder('connection')).toEqual(['connection.ada.dynatrace']);
    expect(await read('ada')).toHaveLength(2);
  });
});

describe('in Slack', () => {
  const view = async (type) => JSON.stringify((await slack.views('ada'))[type] ?? '');
  const shows = (type, pattern) =>
    slack.waitFor(
      `${type} to match ${pattern}`,
      () => view(type),
      (one) => pattern.test(one) && one,
    );
  const closeAll = async () => {
    while ((await slack.views('ada')).modal) await slack.closeModal('ada');
  };
  async function press(type, label, opens) {
    if (type === 'home') await closeAll();
    await slack.clickInView('ada', type, label);
    return shows('modal', opens);
  }

  /** What a form leads to. On a busy machine that comes by way of "One moment". */
  async function submit(values) {
    const { errors } = await slack.submitModal('ada', values);
    if (errors) return JSON.stringify(errors);
    const next = await shows('modal', /^(?!.*One moment)/);
    if (!/That did not work|next step is ready/.test(next)) return next;
    await slack.closeModal('ada');
    return next.includes('That did not work') ? next : view('modal');
  }

  test('a service is tested, added, refreshed, edited and removed', async () => {
    site.apps['/app/auth'] = (response, { headers }) =>
      response.writeHead(headers.authorization === 'Bearer right-token' ? 200 : 401).end('{"status":"UP"}');
    expect(JSON.stringify(await slack.openHomeTab('ada', 'Health'))).toContain('No services yet');
    await press('home', 'Add service', /Health URL/);
    const typed = { name: 'Auth', url: `${site.origin}/app/auth`, auth: 'Bearer token' };
    expect(await submit({ ...typed, url: 'auth' })).toContain('whole address');
    expect(await submit({ ...typed, secret: 'wrong-token' })).toContain('Not saved. Answered 401');
    expect(await read()).toEqual([]);
    expect(await submit({ ...typed, secret: 'right-token' })).toMatch(/Healthy: 200 · UP.*Bearer token: Saved/);

    await press('modal', 'Edit', /Saved\. Leave this empty/);
    expect(await submit({ url: `http://auth.test:${site.port}/app/auth` })).toContain('Type it again');
    expect(await submit({ environment: 'live' })).toMatch(/live.*Healthy/);
    await press('modal', 'Rename', /Rename service/);
    expect(await submit({ name: 'Login' })).toContain('Login');
    site.apps['/app/auth'] = failing;
    await press('modal', 'Test', /Down: Answered 503 and reports DOWN/);
    await press('modal', 'Add environment', /Health URL/);
    expect(await submit({ environment: 'int', url: `${site.origin}/app/auth`, test: [] })).toContain('*int*');
    await shows('home', /Something is down.*Ask my bot: live.*Ask my bot: int/);

    delete site.apps['/app/auth'];
    await slack.clickInView('ada', 'home', 'Refresh');
    await shows('home', /Everything is healthy/);
    await press('home', 'History', /live.*Healthy in 3 of 4 checks/);
    await press('home', 'Edit', /Remove service/);
    await press('modal', 'Remove service', /Service removed/);
    await shows('home', /No services yet/);
    expect(JSON.stringify(await slack.calls())).not.toMatch(/right-token|from-the-body/);
  });

  test('opening the tab checks, and Ask my bot starts a thread with the bot', async () => {
    await add('meta', { url: `${site.origin}/app/meta?key=in-the-query` });
    site.apps['/app/meta'] = failing;
    await slack.openHomeTab('ada', 'Health');
    await shows('home', /Something is down/);
    await press('home', 'Ask my bot', /Please look into/);
    expect(await submit({})).toContain('Chief of Staff will answer');
    const asked = await slack.waitForMessage('dm-ada', ({ text }) => text.startsWith('You asked'));
    const turn = await rig.turnFor(asked);
    expect(turn).toMatchObject({ requester: 'ada', computerId: 'bot-chief-ada' });
    expect(await rig.core.get(Texts).read(turn.prompt)).toMatch(
      /^Please look into meta in prod, at \S+\/app\/meta\n.*503 and reports DOWN/,
    );
    await rig.end(turn, 'The disk is full.');
    await slack.waitForMessage(
      'dm-ada',
      ({ text, thread_ts }) => thread_ts === asked.ts && text.includes('disk is full'),
    );
  });

  test('`health` checks and answers in a DM, and tells a channel nothing', async () => {
    await add('typed');
    site.apps['/app/typed'] = failing;
    const { ts } = await slack.say('ada', 'dm-ada', 'Health?');
    const answer = await slack.waitForButton('dm-ada', 'Ask my bot', ({ thread_ts }) => thread_ts === ts);
    expect(contentOf(answer)).toMatch(/Something is down.*typed.*Answered 503/);

    const open = await slack.say('ada', 'general', '<@adjutant> health');
    const whisper = await slack.waitForMessage('general', ({ text }) => text.includes('yours alone'));
    expect(whisper.ephemeral_to).toBe('ada');
    expect((await send(new ListRunningTurns({}))).filter(({ turn }) => turn.messageTs === open.ts)).toEqual([]);
  });
});
