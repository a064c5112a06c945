import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Octokit } from '@octokit/core';
import { createEmulator } from 'emulate';
import { CheckRepoAccess, FindOpenPullRequest, MintRepoToken, OpenPullRequest, ReadBranchHead } from '#contracts';
import { ReadPullRequest, ReadRepoFile, RegisterPerson, SignIn, WantUpload } from '#contracts';
import { Blobs, Context } from '#eventing';
import { GitHubApi } from '../../services/github/src/api/github-api.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { GitHubModule } from '../../services/github/src/index.js';
import { keepComment } from '../../services/github/src/issue/own-comments.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { AgentsModule } from '../../services/agents/src/index.js';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { SAMPLES } from '../../slack-app/src/cards/samples.js';
import { describeFile, sourceOf } from '../../slack-app/src/files/describe-file.js';
import { download } from '../../slack-app/src/files/download.js';
import { uploads } from '../../slack-app/src/files/upload.js';
import { refreshHome } from '../../slack-app/src/home/show-home.js';
import { SlackAppModule } from '../../slack-app/src/index.js';
import { Outbox } from '../../slack-app/src/outbox/outbox.js';
import { exclusionFor, profileOf } from '../../slack-app/src/people/people.js';
import { Slack } from '../../slack-app/src/slack/slack.js';
import { startServers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

// A second opinion: these servers were written by others, from the same public documents.
const LOOPBACK = '127.0.0.1';
const [repo, shop] = ['acme/shop', { owner: 'acme', repo: 'shop' }];
const [ADMIN, GENERAL] = ['U000000001', 'C000000001'];
const privateKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
  type: 'pkcs1',
  format: 'pem',
});

const githubSeed = {
  tokens: { 'ada-token': { login: 'ada', scopes: ['repo', 'user', 'admin:org'] } },
  github: {
    users: [{ login: 'ada' }, { login: 'ben' }, { login: 'gus' }],
    orgs: [{ login: 'acme', members: [{ login: 'ada', role: 'admin' }, { login: 'ben' }] }],
    repos: [{ owner: 'acme', name: 'shop', private: true }],
    apps: [
      {
        ...{ app_id: 7, slug: 'adjutant', name: 'Adjutant', private_key: privateKey },
        permissions: { contents: 'write', issues: 'write', pull_requests: 'write', metadata: 'read' },
        installations: [{ installation_id: 70, account: 'acme' }],
      },
    ],
  },
};
const slackSeed = {
  slack: {
    oauth_apps: [
      {
        client_id: '1.1',
        client_secret: 'secret',
        name: 'Adjutant',
        redirect_uris: [],
        bot_id: 'B1',
        bot_user_id: 'UAPP',
      },
    ],
    tokens: [{ token: 'xoxb-emulated', type: 'bot', user_id: 'UAPP', bot_id: 'B1' }],
  },
};

const dialled = new Set<string>();
let servers, github, slack, services, send, context, asAda;

/** The emulators run in this process, so any call of theirs passes here. One that would leave the machine is stopped. */
function watchConnections() {
  const { connect } = Socket.prototype;
  jest.spyOn(Socket.prototype, 'connect').mockImplementation(function (...args) {
    const [first, second] = args.flat();
    const { host, port } = typeof first === 'object' ? first : { port: first, host: second };
    dialled.add(`${host}:${port}`);
    if (host !== LOOPBACK) throw new Error(`A connection to ${host} was stopped`);
    return connect.apply(this, args);
  });
}

async function emulated(service, seed) {
  const port = await freePort();
  return createEmulator({ service, seed, port, hostname: LOOPBACK, baseUrl: `http://${LOOPBACK}:${port}` });
}

beforeAll(async () => {
  servers = await startServers();
  watchConnections();
  [github, slack] = [await emulated('github', githubSeed), await emulated('slack', slackSeed)];
  asAda = new Octokit({ baseUrl: github.url, auth: 'ada-token' }).request;
  const core = { identity: IdentityModule, agents: AgentsModule, ledger: LedgerModule, approvals: ApprovalsModule };
  services = await runServices(
    servers,
    { ...core, connectors: ConnectorsModule, github: GitHubModule, 'slack-app': SlackAppModule },
    {
      ADJUTANT_GITHUB_APP_ID: '7',
      ADJUTANT_GITHUB_PRIVATE_KEY: privateKey,
      ADJUTANT_GITHUB_URL: github.url,
      ADJUTANT_GITHUB_API_URL: github.url,
      ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-emulated',
      ADJUTANT_SLACK_SIGNING_SECRET: 'emulate has no Socket Mode',
      ADJUTANT_SLACK_API_URL: `${slack.url}/api`,
    },
  );
  [send, context] = [services.send, services.get(Context)];
});

afterAll(async () => {
  await services?.close();
  await Promise.all([github?.close(), slack?.close(), servers?.stop()]);
  jest.restoreAllMocks();
});

describe('the GitHub client', () => {
  test("knows the app, and a person's access", async () => {
    expect(await services.get(GitHubApi).slug()).toBe('adjutant');
    // A member of the organisation, since emulate calls a collaborator's permission `push` where GitHub says `write`.
    for (const login of ['ben', 'gus']) {
      await send(new RegisterPerson(login, { name: login }));
      await send(new SignIn(login, { github: { login, id: (await asAda(`GET /users/${login}`)).data.id } }));
    }
    const accessOf = (personId, name = repo) => send(new CheckRepoAccess({ repo: name, personId }));
    expect(await accessOf('ben')).toMatchObject({ canWrite: true, defaultBranch: 'main' });
    await expect(accessOf('gus')).rejects.toThrow('has no access');
    await expect(accessOf('ben', 'nobody/nothing')).rejects.toThrow('is not installed');
  });

  test('reads files and branches', async () => {
    const read = (path) => send(new ReadRepoFile({ repo, path, maxBytes: 1000 }));
    expect(atob(await read('README.md'))).toContain('# shop');
    expect(await read('gone.md')).toBeUndefined();
    expect(await send(new ReadBranchHead({ repo, branch: 'gone' }))).toBeUndefined();
  });

  test('mints a token that writes and one that cannot, and opens one draft', async () => {
    const sha = await send(new ReadBranchHead({ repo, branch: 'main' }));
    async function branchWithToken(write) {
      const { token } = await send(new MintRepoToken({ repo, write }));
      const { request } = new Octokit({ baseUrl: github.url, auth: token });
      return request('POST /repos/{owner}/{repo}/git/refs', { ...shop, ref: 'refs/heads/adjutant/footer', sha });
    }
    await expect(branchWithToken(false)).rejects.toMatchObject({ status: 403 });
    await branchWithToken(true);

    const draft = { repo, head: 'adjutant/footer', base: 'main', title: 'Add a footer', body: 'It names the shop.' };
    const pull = await send(new OpenPullRequest(draft));
    expect(pull).toMatchObject({ state: 'open', head: draft.head, sha, title: draft.title });
    expect(await send(new OpenPullRequest(draft))).toEqual(pull);
    expect(await send(new FindOpenPullRequest(draft))).toEqual(pull);
    expect(await send(new ReadPullRequest({ repo, number: pull.number }))).toEqual(pull);
    expect((await asAda('GET /repos/{owner}/{repo}/pulls', shop)).data).toMatchObject([{ draft: true }]);
  });

  test('keeps one comment up to date', async () => {
    const issue = (await asAda('POST /repos/{owner}/{repo}/issues', { ...shop, title: 'Footer' })).data.number;
    const keep = (text, commentId) =>
      keepComment(services.get(GitHubApi), { repo, issue, key: 'status', text, commentId });
    await keep('One');
    await keep('Three', await keep('Two'));
    const { data } = await asAda(`GET /repos/{owner}/{repo}/issues/${issue}/comments`, shop);
    expect(data).toMatchObject([{ body: expect.stringMatching(/^Three/) }]);
  });

  test('fails on a reply that lacks what it needs', async () => {
    const realFetch = globalThis.fetch;
    const fetches = jest.spyOn(globalThis, 'fetch').mockImplementation(async (...request) => {
      // The poll's timer calls too.
      if (!String(request[0]).includes('/git/ref')) return realFetch(...request);
      const { object, ...ref } = await (await realFetch(...request)).json();
      return Response.json(ref);
    });
    await expect(send(new ReadBranchHead({ repo, branch: 'main' }))).rejects.toThrow('unexpected answer');
    fetches.mockRestore();
  });
});

describe('the Slack client', () => {
  const to = { channel: GENERAL, person: ADMIN };
  const textsIn = async (channel) =>
    (await services.get(Slack).client.conversations.history({ channel })).messages.map(({ text }) => text);

  test('knows a person and a channel', async () => {
    expect(await profileOf(ADMIN, context)).toMatchObject({ name: 'Admin User', isAdmin: true });
    expect(await exclusionFor({ user: ADMIN, channel: GENERAL }, context)).toBeUndefined();
    expect(await exclusionFor({ user: 'UAPP' }, context)).toBe('bot');
  });

  test('posts a card, edits it in place and removes it', async () => {
    const [outbox, id] = [services.get(Outbox), randomUUID()];
    const [waiting, landed] = SAMPLES.filter(({ surface }) => surface === 'message');
    await outbox.show(id, to, [{ text: 'Waiting', blocks: waiting.blocks }]);
    await outbox.show(id, to, [{ text: 'Landed', blocks: landed.blocks }]);
    expect(await textsIn(GENERAL)).toEqual(['Landed']);
    await outbox.remove(id);
    expect(await textsIn(GENERAL)).toEqual([]);
  });

  // Finding that post again is left to the playground: emulate gives a bot's messages no `bot_id`.
  test('fails on a reply whose `ts` is wrong', async () => {
    const [outbox, id, { chat }] = [services.get(Outbox), randomUUID(), services.get(Slack).client];
    const { postMessage } = chat;
    jest.spyOn(chat, 'postMessage').mockImplementationOnce(async (post) => ({ ...(await postMessage(post)), ts: 1 }));
    await expect(outbox.postOnce(id, to, [{ text: 'Once' }])).rejects.toThrow('expected string');
  });

  test('turns to a DM when the channel is gone', async () => {
    const posted = await services.get(Outbox).postOnce(randomUUID(), { ...to, channel: 'CGONE' }, [{ text: 'Here' }]);
    expect(await textsIn(posted.to.channel)).toEqual(['Here']);
  });

  test('uploads a file to a thread, and downloads it again', async () => {
    const [id, client] = [randomUUID(), services.get(Slack)];
    const { ts } = await services.get(Outbox).postOnce(id, to, [{ text: 'A thread' }]);
    const name = await context.texts.put('b', id, 'a.txt');
    const turn = {
      ...{ id, conversationId: id, computerId: id, requester: ADMIN, prompt: name },
      agent: { kind: 'bot', botId: 'b' },
      audience: { kind: 'thread', channel: GENERAL, ts },
    } as const;
    await services.get(Blobs).put('b/a', Readable.from([Buffer.from('hello')]));
    await send(new WantUpload(id, { id, turn, name, blob: 'b/a' }, id));
    await until('the upload to end', async () => (await context.store.load(uploads, id))[id].status !== 'wanted');
    expect((await context.store.load(uploads, id))[id]).toEqual({ status: 'made' });

    const { messages } = await client.client.conversations.replies({ channel: GENERAL, ts });
    const source = sourceOf(await describeFile(client, messages.at(-1).files[0].id));
    expect(String(await download(source, { ...client.settings, signal: client.closed }))).toBe('hello');
  });

  test('publishes App Home', async () => {
    const publish = jest.spyOn(services.get(Slack).client.views, 'publish');
    await refreshHome(ADMIN, context);
    expect(await publish.mock.results[0].value).toMatchObject({ ok: true, view: { type: 'home' } });
  });
});

test('nothing called anything but the servers of this test', () => {
  const own = [github.url, slack.url, servers.natsUrl, servers.databaseUrl].map((url) => new URL(url).host);
  expect([...dialled].sort()).toEqual(own.sort());
});
