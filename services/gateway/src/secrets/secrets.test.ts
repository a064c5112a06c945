import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { z } from 'zod';
import { ClearSecret, DeleteProject, ListSecrets, ReadRepoSecrets, RegisterPerson, ReleaseSecrets } from '#contracts';
import { AnswerApproval, SaveSettings, SetSecret, SignIn } from '#contracts';
import { Context, Secrets } from '#eventing';
import { startGitGateway } from '../../../../test/support/git-gateway.js';
import { until } from '../../../../test/support/until.js';
import { createPullRequest } from '../pull-requests/index.js';

const value = 'sk-9f8e/7d6c5b4a';
const ada = { projectId: 'shop', by: 'ada' };

let world;
beforeAll(async () => {
  world = await startGitGateway();
  await world.send(new SaveSettings({ ...ada, text: 'secrets: [KEY, DEBUG]', basedOn: 0 }));
  await Promise.all([
    world.send(new SetSecret({ ...ada, name: 'KEY', value })),
    world.send(new SetSecret({ ...ada, name: 'DEBUG', value: '1' })),
  ]);
});
afterAll(() => world?.stop());

async function expectRefused({ turn, tryGit }, refspec) {
  const { ok, stderr } = await tryGit('push', 'origin', refspec);
  expect([ok, await world.cardsOf(turn)]).toEqual([false, []]);
  expect(stderr).toContain('holds the value of the secret KEY.');
  return stderr;
}

async function expectCard({ turn, tryGit }, refspec) {
  const pushing = tryGit('push', 'origin', refspec);
  await world.answer(await world.pendingCard(turn), 'denied');
  expect((await pushing).stderr).toContain('declined');
}

test("an engineer's push is refused for a value that a later commit took out of a binary file", async () => {
  const { task, turn } = await world.startJob();
  const clone = await world.clone(turn);
  await clone.commit({ 'a.bin': Buffer.concat([randomBytes(200_000), Buffer.from(value), randomBytes(9)]) });
  await clone.commit({ 'a.bin': 'clean' });
  expect(await expectRefused(clone, `HEAD:${task.branch}`)).not.toContain(value);
  await clone.git('reset', '--hard', 'origin/main');
  await clone.commit({ 'a.txt': 'DEBUG=1' });
  await expectCard(clone, `HEAD:${task.branch}`);
});

test("a member's bot is refused for one in a ref, a tag, a message or a path", async () => {
  const clone = await world.clone();
  await expectRefused(clone, `HEAD:refs/heads/${value}`);
  await clone.git('tag', '-m', value, 'v1');
  await expectRefused(clone, 'v1');
  await clone.commit(undefined, `Use\n\n${encodeURIComponent(value)}`);
  await expectRefused(clone, 'HEAD:refs/heads/message');
  await clone.git('reset', '--hard', 'origin/main');
  await clone.commit({ [value]: 'clean' });
  await expectRefused(clone, 'HEAD:refs/heads/path');
});

test('a pull request that holds one gets no card', async () => {
  const turn = await world.startTurn();
  await world.commitOnGitHub('words');
  const input = { repo: 'ACME/shop', head: 'words', title: 'Add it', body: `Use ${value}` };
  const asking = createPullRequest.run(input, { ...world.get(Context), turn, callId: 'call' });
  await expect(asking).rejects.toThrow('holds the value of the secret KEY.');
  expect(await world.cardsOf(turn)).toEqual([]);
});

test('an outsider can do nothing with them, and a push does not confirm a guess', async () => {
  await world.send(new RegisterPerson('ben', { name: 'ben' }));
  await world.send(new SignIn('ben', { github: { login: 'ben', id: 1002 } }));
  const ben = { projectId: 'shop', by: 'ben', name: 'KEY', names: ['KEY'], value: 'another' };
  for (const Message of [SetSecret, ClearSecret, ListSecrets, ReleaseSecrets]) {
    await expect(world.send(new Message(ben))).rejects.toThrow('no such project');
  }
  const { turn, commit, tryGit } = await world.clone(await world.startTurn({ requester: 'ben' }));
  await commit({ 'guess.txt': value });
  const pushing = tryGit('push', 'origin', 'HEAD:refs/heads/guess');
  await world.send(new AnswerApproval((await world.pendingCard(turn)).id, { verdict: 'denied', by: 'ben' }));
  expect((await pushing).stderr).not.toContain('KEY');
});

test('an undeclared value is given to nobody but is still looked for, until it is cleared or its project deleted', async () => {
  const kept = async () => (await world.get(Secrets).read('project.shop', z.array(z.unknown()))).value;
  await world.send(new SaveSettings({ ...ada, text: 'secrets: [DEBUG]', basedOn: 1 }));
  const released = await world.send(new ReleaseSecrets({ ...ada, names: ['KEY', 'DEBUG'] }));
  expect(released).toEqual([{ name: 'DEBUG', value: '1' }]);
  expect(await world.send(new ReadRepoSecrets({ repo: 'acme/shop', personId: 'ada' }))).toHaveLength(2);
  await world.send(new ClearSecret({ ...ada, name: 'KEY' }));
  expect(await kept()).toHaveLength(1);
  await world.send(new DeleteProject(ada));
  await until('the values to go', async () => !(await kept()));
});
