import { expect, test } from '@jest/globals';
import { CallConnector, ListRunningTurns } from '#contracts';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { useConnectors } from '../support/connector-calls.js';
import { startMcpMock } from '../support/mcp-mock.js';
import { contentOf } from '../support/playground.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

const rig = useConnectors();

async function approveASlowChange() {
  let answer!: (text: string) => void;
  const answered = new Promise<string>((resolve) => (answer = resolve));
  const server = await rig.add('mail', await startMcpMock({ tools: [{ name: 'send', run: () => answered }] }));
  rig.model.script = ({ results }) => (results.length ? { text: results[0] } : { tool: 'mail__send', input: {} });
  const thread = await rig.ask('Send it');
  await thread.answerNextCard();
  await until('the change to arrive', () => server.calls.length);
  return { server, thread, answer };
}

test('a change that is asked for again, while on its way or after, is sent once and answered alike', async () => {
  const { server, thread, answer } = await approveASlowChange();
  const [[{ id, connectorId, outcome }], [{ turn }]] = await Promise.all([
    rig.logOf(server),
    rig.send(new ListRunningTurns({})),
  ]);
  expect(outcome).toBe('running');
  const ask = (callId = id) =>
    rig.send(new CallConnector({ id: callId, connectorId, tool: 'send', input: {}, turn, approvalId: 'card' }));
  const twin = ask();
  answer('Sent as 7.');
  expect(contentOf(await thread.waitForText('1 change recorded'))).toMatch(/Sent as 7[^]*: done/);
  for (const again of [await twin, await ask()])
    expect(again).toMatchObject({ outcome: 'succeeded', text: 'Sent as 7.' });
  expect(await ask('late')).toMatchObject({ outcome: 'refused', text: expect.stringContaining('turn has ended') });
  expect(server.calls).toHaveLength(1);
});

test('with two copies of the service, a change that is asked for many times at once is sent once', async () => {
  // Before the copy starts, since it has no list of tools yet and a brief does not wait long for one.
  const { server, thread, answer } = await approveASlowChange();
  const { home } = rig.instance;
  const env = { ADJUTANT_CONNECTOR_HOSTS: '127.0.0.1' };
  const copy = await runServices({ home, ...runningOn(home)!.servers } as never, { connectors: ConnectorsModule }, env);
  try {
    const [{ turn }] = await rig.send(new ListRunningTurns({}));
    const call = { id: 'raced', connectorId: server.connector.id, tool: 'send', input: {}, turn, approvalId: 'card' };
    const twins = Promise.all(Array.from({ length: 12 }, () => rig.send(new CallConnector(call))));
    // The turn outlasts them, or one that is still listing tools would be refused for its end.
    rig.model.script = () => twins.then(() => ({ text: 'Both are sent.' }));
    await until('the second change to arrive', () => server.calls.length > 1);
    answer('Sent.');
    expect(await twins).toMatchObject(Array(12).fill({ outcome: 'succeeded', text: 'Sent.' }));
    await thread.waitForText('2 changes recorded');
    expect(server.calls).toHaveLength(2);
  } finally {
    await copy.close();
  }
});

test('a change that a kill cuts short is not sent again, and everyone is told that its fate is unknown', async () => {
  const { server, thread } = await approveASlowChange();
  await rig.instance.killAndAwaitRestart('services');
  const answer = contentOf(await thread.waitForText('1 change recorded'));
  expect(answer).toMatch(/It may have taken effect[^]*sent, but no answer came/);
  expect(server.calls).toHaveLength(1);
  expect(await rig.logOf(server)).toMatchObject([{ outcome: 'unknown' }]);
});
