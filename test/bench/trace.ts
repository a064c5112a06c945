import { readEvents } from '../../libs/eventing/src/log.js';
import { startAdjutant, untilAsleep, untilQuiet, withCleanUp, withLog } from './contenders.js';
import { median } from './figures.js';
import { UNCOUNTED } from './replies.js';
import { answerAtOnce, now, ping } from './stopwatch.js';

const COUNTED = 20;

/** Each step of a reply, with the event or call that shows it to be over. */
const STEPS = {
  'The message is stored, routed and queued': 'lane.turn-queued',
  'The turn passes the caps, gets a slot and starts': 'lane.turn-started',
  'Its computer is reached, and it is claimed': 'lane.turn-claimed',
  'The gateway settles who pays, and makes the brief': 'call.news.take',
  'The worker opens the session, up to its model call': 'call.lane.running-turn',
  'The gateway admits that call': 'model',
  'The answer is stored, and reaches Slack': 'text',
};

/** The median time of each step, over follow-ups in one thread. */
const timeSteps = (env: object, untilIdle: typeof untilQuiet) =>
  withCleanUp(async (defer) => {
    const firstSeen = new Map<string, number>();
    const see = (mark: string) => void (firstSeen.has(mark) || firstSeen.set(mark, now()));
    const { instance, slack } = await startAdjutant(defer, env, (request) => (see('model'), answerAtOnce(request)));
    return withLog(instance, async ({ nats }) => {
      nats.subscribe('call.>', { callback: (_error, { subject }) => see(subject) });
      nats.subscribe('events.lane.>', {
        callback: (_error, { subject, data }) => readEvents({ subject, data, seq: 0 }).forEach(({ type }) => see(type)),
      });
      const rounds: number[][] = [];
      for (let thread: string | undefined; rounds.length < UNCOUNTED + COUNTED; await untilIdle(instance)) {
        firstSeen.clear();
        const message = await ping(slack, thread);
        thread = message.thread;
        firstSeen.set('text', message.sent + (await message.firstText()));
        const ends = Object.values(STEPS).map((mark) => {
          if (!firstSeen.has(mark)) throw new Error(`The reply came without ${mark}`);
          return firstSeen.get(mark)!;
        });
        rounds.push(ends.map((end, step) => end - (ends[step - 1] ?? message.sent)));
      }
      return Object.keys(STEPS).map((_, step) => median(rounds.slice(UNCOUNTED).map((times) => times[step])));
    });
  });

export async function traceReplies() {
  const warm = await timeSteps({}, untilQuiet);
  const cold = await timeSteps({ ADJUTANT_IDLE_SECONDS: '1' }, untilAsleep);
  const rows = Object.keys(STEPS).map((name, step) => [
    name,
    { warm: Math.round(warm[step]), cold: Math.round(cold[step]) },
  ]);
  return Object.fromEntries(rows);
}
