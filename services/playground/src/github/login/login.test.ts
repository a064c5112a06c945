import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startLocalGitHub } from '../../../../../test/support/local-github.js';
import { SIGN_IN_CLIENTS } from '../credentials.js';

const client_id = SIGN_IN_CLIENTS['github-app'];
const grant_type = 'urn:ietf:params:oauth:grant-type:device_code';
let github;
beforeAll(async () => (github = await startLocalGitHub()));
afterAll(() => github?.stop());

const post = (path, fields) =>
  fetch(`${github.origin}/github/login${path}`, { method: 'POST', body: new URLSearchParams(fields) });
const ask = async (path, fields) =>
  Object.fromEntries(new URLSearchParams(await (await post(path, { client_id, ...fields })).text()));

test('a poll that comes early is slowed by five seconds', async () => {
  await github.control('/sign-in', { intervalSeconds: 600 });
  const { device_code } = await ask('/device/code');
  const poll = () => ask('/oauth/access_token', { device_code, grant_type });
  expect([await poll(), await poll()]).toMatchObject([
    { error: 'authorization_pending' },
    { error: 'slow_down', interval: '605' },
  ]);
});

test('the device page takes a code once, however it is typed', async () => {
  const { device_code, user_code, verification_uri } = await ask('/device/code');
  expect(await (await fetch(verification_uri)).text()).toContain('<option>dee</option>');
  const enter = () => post('/device', { code: ` ${user_code.toLowerCase()}`, login: 'dee', answer: 'approve' });
  expect([(await enter()).status, (await enter()).status]).toEqual([200, 404]);

  const { access_token } = await ask('/oauth/access_token', { device_code, grant_type });
  const user = await fetch(`${github.origin}/github/api/v3/user`, {
    headers: { authorization: `token ${access_token}` },
  });
  expect(await user.json()).toMatchObject({ login: 'dee', id: 1004 });
});
