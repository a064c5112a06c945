import { expect, test } from '@jest/globals';
import { repoAppManifest } from '../setup/manifests.js';
import { judgeDelivery } from './github-delivery.js';
import { judgePermissions } from './github.js';
import { REPO_PERMISSIONS } from './permissions.js';

const manifest = repoAppManifest({}, '', '');
const github = { url: 'https://github.test', webhookSecret: 'secret', pollSeconds: 30 };
const app = { slug: 'adjutant', events: manifest.default_events, permissions: manifest.default_permissions };
const earlier = { slug: 'adjutant', events: ['issue_comment', 'push'], permissions: REPO_PERMISSIONS };
const url = 'https://a.test/github/webhooks';

test('a new app passes, and doctor says whether it polls or listens', () => {
  expect(judgePermissions(app, {}, github.url).status).toBe('passed');
  for (const hook of [{}, manifest.hook_attributes]) {
    expect(judgeDelivery(github, earlier, [], hook)).toEqual({
      status: 'passed',
      detail: expect.stringMatching(/^polls every 30/),
    });
  }
  for (const lastStatus of [undefined, 0, 204, 502]) {
    expect(judgeDelivery(github, app, [app], { url, lastStatus })).toEqual({
      status: 'passed',
      detail: `listens at ${url}`,
    });
  }
});

test('an app from an earlier release is told what it lacks and where to add it, and still starts', () => {
  const fix = expect.stringMatching(/https:\/\/github.test\/settings\/apps\/adjutant\/permissions[^`]*$/);
  expect(judgePermissions(earlier, {}, github.url)).toEqual({
    status: 'failed',
    detail: 'the repo app lacks commit statuses (read)',
    fix,
  });
  expect(judgeDelivery(github, earlier, [], { url })).toEqual({
    status: 'failed',
    detail: expect.stringContaining(
      'events Issues, Pull request, Pull request review, Pull request review comment, Check run',
    ),
    fix,
  });
  const installation = { ...earlier, account: { login: 'acme' }, html_url: 'page' };
  expect(judgeDelivery(github, app, [installation], { url }).fix).toBe('Accept the request at page');
});

test.each([
  [{ webhookSecret: undefined }, 204, 'ADJUTANT_GITHUB_WEBHOOK_SECRET'],
  [{}, 401, 'ADJUTANT_GITHUB_WEBHOOK_SECRET'],
  [{}, 404, 'set Webhook URL'],
])('settings %j and a last answer of %i lead to %s', (settings, lastStatus, fix) => {
  expect(judgeDelivery({ ...github, ...settings }, app, [], { url, lastStatus }).fix).toContain(fix);
});
