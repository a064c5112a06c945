import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { readIfPresent } from '#platform';
import { untilQuiet } from '../support/quiet.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const rig = useScripted({ ADJUTANT_DRAIN_SECONDS: '600' });

const scrape = async () => (await fetch(`${rig.instance.url}/metrics`)).text();
const shows = (line: string) => until(line, async () => (await scrape()).split('\n').includes(line));
const says = (words: string) => rig.instance.until(words, () => rig.instance.output.stderr.includes(words));

/** Starts a turn whose model answers only when told to. */
async function heldTurn() {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  rig.model.requests.length = 0;
  rig.model.script = async ({ prompt }) =>
    prompt.includes('Slowly') ? finished.then(() => ({ text: 'At last' })) : { text: 'At once' };
  const thread = await rig.ask('Slowly');
  await until('the model to be asked', () => rig.model.requests.length);
  return { thread, finish };
}

test('the metrics follow a turn, and are not shown through a proxy', async () => {
  const { thread, finish } = await heldTurn();
  await shows('adjutant_turns{state="running"} 1');
  finish();
  await thread.waitForText('At last');
  await shows('adjutant_turns_ended_total{agent="bot",outcome="finished"} 1');
  for (const line of [
    'adjutant_turn_wait_seconds_count{agent="bot"} 1',
    'adjutant_turn_run_seconds_count{agent="bot"} 1',
    'adjutant_turns{state="running"} 0',
    'adjutant_service_ready{service="slack-app"} 1',
    'adjutant_reactor_backlog{reactor="advance-lanes"} 0',
    'adjutant_projection_lag 0',
    'adjutant_parked_events 0',
  ]) {
    await shows(line);
  }
  const proxied = await fetch(`${rig.instance.url}/metrics`, { headers: { 'x-forwarded-for': '192.0.2.1' } });
  expect(proxied.status).toBe(404);
  expect(await rig.instance.cli('retry')).toBe('Handled now: 0\nStill parked: 0\n');
});

test("a line about a failed reaction carries its event's correlation id", async () => {
  await rig.playground.fault({ method: 'chat.postMessage', kind: 'server_error' });
  await rig.ask('help');
  const logged = () => readIfPresent(join(rig.instance.home, 'logs/services.log'))?.split('\n').slice(0, -1);
  const line = await until('the line', () => logged()?.find((one) => one.includes('A reaction failed')));
  expect(JSON.parse(line)).toMatchObject({ correlationId: expect.any(String), sequence: expect.any(Number) });
});

test('SIGTERM lets a running turn end, and a message sent meanwhile is answered after the next start', async () => {
  const { thread, finish } = await heldTurn();
  const stopped = rig.instance.stop('SIGTERM');
  await says('for 1 turn to end');
  const later = await rig.ask('Quickly', 'dm-ben', 'ben');
  await shows('adjutant_turns{state="waiting"} 1');
  finish();
  expect((await stopped)!.code).toBe(0);
  expect(rig.model.requests).toHaveLength(1);

  await rig.instance.start();
  await later.waitForText('At once');
  await thread.waitForText('At last');
  await untilQuiet(rig.instance);
  expect(await thread.replies()).toHaveLength(1);
});

test('Ctrl-C ends a drain', async () => {
  await heldTurn();
  void rig.instance.stop('SIGTERM');
  await says('for 1 turn to end');
  expect((await rig.instance.stop('SIGINT'))!.code).toBe(0);
});

test('a drain ends at its deadline', async () => {
  rig.instance.env.ADJUTANT_DRAIN_SECONDS = '1';
  await rig.instance.start();
  await heldTurn();
  expect((await rig.instance.stop('SIGTERM'))!.code).toBe(0);
});
