import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { ChooseAccess, CreateBot, FindAccess } from '#contracts';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { AgentsModule } from '../index.js';

let servers, app;
beforeAll(async () => {
  servers = await startServers();
  app = await runServices(servers, { agents: AgentsModule });
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

test('each bot has its own mode, which only its owner can choose', async () => {
  for (const name of ['one', 'two']) await app.send(new CreateBot(name, { owner: 'ada', name }));
  await app.send(new ChooseAccess('one', { mode: 'supervised', by: 'ada' }));
  for (const botId of ['one', 'unknown']) {
    const choice = new ChooseAccess(botId, { mode: 'full', by: 'ben' });
    await expect(app.send(choice)).rejects.toMatchObject({ code: 'not-yours' });
  }
  expect(await app.send(new FindAccess({ botId: 'one' }))).toBe('supervised');
  expect(await app.send(new FindAccess({ botId: 'two' }))).toBe('auto');
});
