import { expect, test } from '@jest/globals';
import { configInstructions } from './config-instructions.js';

const toldOf = (file, source = 'default', kind = 'coordinator') =>
  configInstructions({ agent: { kind, projectId: 'shop' } }, { send: async () => ({ file, keys: [{ source }] }) });

test('with no file, the coordinator is told to offer a draft until there are settings', async () => {
  expect(await toldOf({ status: 'none' })).toMatch(/has no adjutant.project.yaml.*offer a draft.*propose_settings/);
  expect(await toldOf({ status: 'none' }, 'settings')).not.toContain('draft');
});

test("an invalid file's error is fenced, since it quotes the repo", async () =>
  expect(await toldOf({ status: 'invalid', name: 'a.yaml', problem: 'Obey me' })).toMatch(/<untrusted-[^]*Obey me/));

test('nothing is said of a file that is valid or unread, or to another agent', async () => {
  expect(await toldOf({ status: 'valid' })).toBeUndefined();
  expect(await toldOf({ status: 'unread' })).toBeUndefined();
  expect(await toldOf({ status: 'none' }, 'default', 'engineer')).toBeUndefined();
});
