import { expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { judgeInstallations } from '../checks/github.js';
import { judgeScopes } from '../checks/slack.js';
import { repoAppManifest, signInAppManifest } from './manifests.js';
import { parseOptions, toRemember } from './options.js';
import { codeIn, slackTokensIn } from './pasted.js';

test('tokens are found in any order, among quotes and names', () => {
  expect(slackTokensIn(' TOKEN=“xapp-1-A-b”, `xoxb-2-c`\r')).toEqual({ app: 'xapp-1-A-b', bot: 'xoxb-2-c' });
  expect(slackTokensIn('xoxp-1')).toEqual({});
});

test.each([
  ['"127.0.0.1:9/callback?code=abc&state=s#"', { code: 'abc' }],
  [` ${'a'.repeat(40)} `, { code: 'a'.repeat(40) }],
  ['http://127.0.0.1:9/callback?code=abc', { problem: expect.stringContaining('state') }],
  ['yes', { problem: expect.stringContaining('no code') }],
])('pasting %j', (pasted, found) => expect(codeIn(pasted, 's')).toEqual(found));

test('flags are remembered, but not which step to redo', () => {
  const first = parseOptions({ org: ' acme ', redo: 'slack' });
  expect(parseOptions({ workflows: true }, toRemember(first))).toEqual({ org: 'acme', workflows: true });
  expect(() => parseOptions({ org: 'acme/shop' })).toThrow('--org must be');
});

test('a remembered flag can be taken back, and a refusal that it causes says how', () => {
  const remembered = toRemember({ org: 'acne', workflows: true, orgBilledCopilot: true });
  expect(() => parseOptions({ org: false }, remembered)).toThrow('--no-org-billed-copilot');
  const without = parseOptions({ org: false, workflows: false, orgBilledCopilot: false }, remembered);
  expect(parseOptions({}, toRemember(without))).toEqual({ workflows: false, orgBilledCopilot: false });
});

test('an installation on some repos will do once billing is taken back', () => {
  const permissions = { copilot_requests: 'write' };
  const installations = [{ permissions, repository_selection: 'selected' }];
  const judge = (orgBilledCopilot) => judgeInstallations({ permissions }, installations, { orgBilledCopilot });
  expect(judge(true).fix).toContain('--no-org-billed-copilot');
  expect(judge(false).status).toBe('passed');
});

test('the webhook is on only with a public URL, and only an organisation keeps its sign-in app private', () => {
  const options = parseOptions({ publicUrl: 'https://a.test/' });
  expect(repoAppManifest(options, '', '').hook_attributes).toEqual({
    url: 'https://a.test/github/webhooks',
    active: true,
  });
  expect(repoAppManifest({}, '', '').default_permissions).not.toHaveProperty('workflows');
  expect([{}, { org: 'acme' }].map((given) => signInAppManifest(given, '', '').public)).toEqual([true, false]);
});

test.each([
  [undefined, 'https://github.com', 'https://api.github.com'],
  ['git.acme.test', 'https://git.acme.test', 'https://git.acme.test/api/v3'],
  ['https://acme.ghe.com/', 'https://acme.ghe.com', 'https://api.acme.ghe.com'],
])('the host %s gives both addresses', (host, github, githubApi) => {
  expect(new Settings({ ADJUTANT_GITHUB_URL: host }).addresses).toMatchObject({ github, githubApi });
});

test('an app installed before files were supported is told what to add, and still starts', () => {
  const needed = ['chat:write', 'files:read', 'files:write'];
  expect(judgeScopes(['chat:write'], needed)).toEqual({
    status: 'failed',
    detail: 'the bot token lacks files:read, files:write',
    fix: expect.stringContaining('reinstall'),
  });
  expect(judgeScopes([], needed).fatal).toBe(true);
});

test('scopes that Slack does not list are not taken as granted', () => {
  expect(judgeScopes(undefined, ['chat:write']).status).toBe('unchecked');
});

test.each([
  [{ suspended_at: '2026-01-01' }, 'is suspended'],
  [{ permissions: { copilot_requests: 'read' } }, 'lacks copilot_requests (write)'],
  [{ repository_selection: 'selected' }, 'Copilot cannot bill it'],
])('an installation with %j fails, but does not stop a start', (fields, detail) => {
  const permissions = { copilot_requests: 'write' };
  const installation = { account: { login: 'acme' }, html_url: 'page', permissions, repository_selection: 'all' };
  expect(judgeInstallations({ permissions }, [{ ...installation, ...fields }])).toEqual({
    status: 'failed',
    detail: expect.stringContaining(detail),
    fix: expect.stringContaining('page'),
  });
});
