import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startLocalGitHub } from '../support/local-github.js';

const SHOP = { owner: 'acme', repo: 'shop' };
const clients = [];
let github, token;

beforeAll(async () => {
  github = await startLocalGitHub();
  const form = { method: 'POST', body: new URLSearchParams({ login: 'ben' }) };
  const page = await fetch(`${github.origin}/github/settings/personal-access-tokens/new`, form);
  [token] = /github_pat_\w+/.exec(await page.text());
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await github?.stop();
});

async function connect(path = '', bearer = token) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${bearer}` } };
  const url = new URL(path, github.environment.ADJUTANT_GITHUB_MCP_URL);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  clients.push(client);
  return {
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, input = {}) {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    },
  };
}

test('a token acts as its account until it is revoked', async () => {
  const { token: dees } = await github.control('/personal-tokens', { user: 'dee' });
  expect(await (await connect('', dees)).call('get_me')).toMatchObject({ login: 'dee' });
  await github.control('/revocations', { user: 'dee' });
  await expect(connect('', dees)).rejects.toMatchObject({ code: 401 });
});

test('the path picks the tools', async () => {
  expect(await (await connect('x/actions')).tools()).toEqual(['actions_list', 'get_job_logs']);
  expect(await (await connect('readonly')).tools()).toEqual(['get_me', 'search_issues', 'issue_read']);
});

test('issues are searched, read and commented on', async () => {
  const { call } = await connect();
  const { number } = await github.control('/issues', { user: 'ada', repo: 'acme/shop', title: 'The till is slow' });
  const found = await call('search_issues', { ...SHOP, query: 'is:open "till is" -author:ben' });
  expect(found).toMatchObject({ total_count: 1, items: [{ number }] });
  const bug = await github.control('/issues', { user: 'ada', repo: 'acme/shop', title: 'A bug', labels: ['Bug'] });
  expect((await call('search_issues', { query: 'label:bug' })).items).toMatchObject([
    { ...bug, labels: [{ name: 'Bug' }] },
  ]);
  await expect(call('search_issues', { query: 'milestone:1' })).rejects.toThrow('cannot search by milestone:');

  await call('add_issue_comment', { ...SHOP, issue_number: number, body: 'Seen' });
  const comments = await call('issue_read', { method: 'get_comments', ...SHOP, issue_number: number });
  expect(comments).toMatchObject([{ body: 'Seen', user: { login: 'ben' } }]);
});

test('a check on a branch is a workflow run, and running it again is another attempt', async () => {
  await (await connect()).call('create_or_update_file', { ...SHOP, branch: 'b', path: 'a', content: '', message: 'A' });
  const { call } = await connect('x/actions');
  const runsOn = async (branch) =>
    (await call('actions_list', { method: 'list_workflow_runs', ...SHOP, workflow_runs_filter: { branch } }))
      .workflow_runs;
  await github.control('/checks', { repo: 'acme/shop', ref: 'b', conclusion: 'success' });
  const { id } = await github.control('/checks', { repo: 'acme/shop', ref: 'b', conclusion: 'failure', log: 'Boom' });
  const runs = await runsOn('b');
  expect(runs).toMatchObject([{ conclusion: 'failure', run_attempt: 2 }]);
  expect(await runsOn('main')).toEqual([]);
  const { jobs } = await call('actions_list', { method: 'list_workflow_jobs', ...SHOP, resource_id: `${runs[0].id}` });
  expect(jobs.jobs.at(-1).id).toBe(id);
  expect(await call('get_job_logs', { ...SHOP, job_id: id })).toMatchObject({ logs_content: 'Boom' });
});
