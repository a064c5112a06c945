import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, jest, test } from '@jest/globals';
import { startTestPlayground } from '../../../test/support/playground.js';
import { Slack } from '../slack/slack.js';
import { Socket } from './socket.js';

const PONGS = 'undici:websocket:pong';
/** Under the five seconds that the client waits for a pong. */
const STEP_MS = 4000;

test('three hours of pings and no messages cause no reconnect', async () => {
  const playground = await startTestPlayground();
  const env = playground.environment.slack;
  const slack = new Slack({ slack: { botToken: env.ADJUTANT_SLACK_BOT_TOKEN, apiUrl: env.ADJUTANT_SLACK_API_URL } });
  const socket = new Socket(env.ADJUTANT_SLACK_APP_TOKEN, slack, { get: () => slack });
  let ponged = () => undefined;
  const onPong = () => ponged();
  subscribe(PONGS, onPong);
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  try {
    await socket.onApplicationBootstrap();
    for (let ms = 0; ms < 3 * 3_600_000 && !socket.problem; ms += STEP_MS) {
      const pong = new Promise((resolve) => (ponged = resolve));
      jest.advanceTimersByTime(STEP_MS);
      if (!socket.problem) await pong;
    }
    expect(socket.problem).toBeUndefined();
    expect(await playground.client.overview()).toMatchObject({ opened: 1, connections: 1 });
  } finally {
    await socket.onModuleDestroy();
    jest.useRealTimers();
    unsubscribe(PONGS, onPong);
    await playground.close();
  }
});
