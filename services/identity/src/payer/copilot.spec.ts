import { expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { Copilot } from './copilot.js';

const acme = { kind: 'organisation', repo: 'acme/shop' };
const app = { ADJUTANT_GITHUB_APP_ID: '1', ADJUTANT_GITHUB_PRIVATE_KEY: 'key' };

/** Its GitHub mints tokens with these minutes left, in turn. */
function copilotWith(minutes, environment = { ADJUTANT_COPILOT_API_URL: 'http://127.0.0.1:1' }) {
  let count = 0;
  const send = async () => ({
    expiresAt: new Date(Date.now() + minutes[count++] * 60_000).toISOString(),
    token: `token-${count}`,
  });
  return new Copilot(new Settings({ ...app, ...environment }), { send });
}

test("the organisation's token is replaced before it expires, and once however many calls find it refused", async () => {
  const copilot = copilotWith([9, 60, 60]);
  const token = async (refused) => (await copilot.access(acme, refused)).token;
  expect([await token(), await token(), await token()]).toEqual(['token-1', 'token-2', 'token-2']);
  expect(await Promise.all([token('token-2'), token('token-2')])).toEqual(['token-3', 'token-3']);
});

test("an enterprise host's token is not given the public Copilot's address", async () => {
  const copilot = copilotWith([60], { ADJUTANT_GITHUB_API_URL: 'http://127.0.0.1:1/api/v3' });
  await expect(copilot.access(acme)).rejects.toThrow('Set ADJUTANT_COPILOT_API_URL');
});
