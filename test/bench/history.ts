import { EVENTS, type Connection } from '../../libs/eventing/src/connection.js';
import type { Instance } from '../support/instance.js';
import { FOOTER_REQUEST, ThreadView } from '../support/job.js';
import type { PlaygroundClient } from '../support/playground.js';
import { startAdjutant, untilQuiet, withCleanUp, withLog } from './contenders.js';
import { figure, median, worstOf } from './figures.js';
import { appendCopies, readAll, sampleOf, withUnsyncedLog } from './long-log.js';
import { timeReplies } from './replies.js';
import { ping, timeToOpenHome } from './stopwatch.js';

const THREADS_PER_TASK = 20;

async function millisecondsOf(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function recordWork(instance: Instance, slack: PlaygroundClient) {
  await untilQuiet(instance);
  const before = await withLog(instance, readAll);
  const job = await ThreadView.start(instance, FOOTER_REQUEST);
  await job.answerNextCard();
  await job.answerNextCard();
  await job.waitForText('the verifier passed its head');
  const [{ number }] = (await slack.repo()).pulls;
  await slack.github.ready('ada', number);
  await slack.github.merge('ada', number);
  await job.waitForStage('Merged');
  for (let thread = 0; thread < THREADS_PER_TASK; thread++) await (await ping(slack)).firstText();
  await untilQuiet(instance);
  return sampleOf(before, await withLog(instance, readAll));
}

async function readWholeStream(log: Connection) {
  const consumer = await log.jetstream.consumers.get(EVENTS);
  for await (const { info } of await consumer.consume({ max_messages: 1000 })) if (!info.pending) break;
}

async function timeDailyUse(instance: Instance, slack: PlaygroundClient) {
  const starts: number[] = [];
  for (let round = 0; round < 3; round++) {
    await instance.stop();
    starts.push(await millisecondsOf(instance.start));
  }
  const [{ texts }] = await timeReplies(40, { slack, untilIdle: () => untilQuiet(instance) });
  const homes: number[] = [];
  for (let round = 0; round < 21; round++) homes.push(await timeToOpenHome(slack));
  return { warmReply: median(texts), appHome: median(homes), startUp: median(starts) };
}

export const measureHistory = (events: number) =>
  withCleanUp(async (defer) => {
    const { instance, slack } = await startAdjutant(defer);
    const sample = await recordWork(instance, slack);
    let copies = 0;

    const measureAt = async (size: number) => {
      await instance.stop();
      const [from, to] = [copies, (copies = Math.ceil(size / sample.events))];
      console.error(`  at ${to * sample.events} events, with ${to} tasks and ${to * THREADS_PER_TASK} other threads`);
      const reading = await withUnsyncedLog(instance, async (log) => {
        await appendCopies(log, sample, from, to);
        return millisecondsOf(() => readWholeStream(log));
      });
      const rebuilding = await millisecondsOf(() => instance.cli('rebuild'));
      const perSecond = (milliseconds: number) => (to * sample.events * 1000) / milliseconds;
      return { rebuild: figure(perSecond(rebuilding), perSecond(reading)), ...(await timeDailyUse(instance, slack)) };
    };

    const short = await measureAt(events / 10);
    const long = await measureAt(events);
    const growthOf = (part: 'warmReply' | 'appHome' | 'startUp') => figure(long[part], short[part]);
    return {
      rebuild: long.rebuild,
      history: worstOf({
        warmReply: growthOf('warmReply'),
        appHome: growthOf('appHome'),
        startUp: growthOf('startUp'),
      }),
    };
  });
