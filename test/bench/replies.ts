import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PlaygroundClient } from '../support/playground.js';
import { startAdjutant, startBareApp, startBaseline, untilAsleep, untilQuiet, withCleanUp } from './contenders.js';
import { figure, median, percentile } from './figures.js';
import { ping } from './stopwatch.js';

/** These make the computer and the session, and let the compiler warm up. */
export const UNCOUNTED = 3;
/** V8 gives memory back after half a minute to a minute of idleness, and both sides must be past that. */
const IDLE_MS = 120_000;

interface Contender {
  slack: PlaygroundClient;
  untilIdle(): Promise<unknown>;
}

/** Follow-ups in one thread of each contender. They take turns, so that a slow spell of the machine falls on all. */
export async function timeReplies(count: number, ...contenders: Contender[]) {
  const results = contenders.map(() => ({ receipts: [] as number[], texts: [] as number[] }));
  const threads: string[] = [];
  for (let round = -UNCOUNTED; round < count; round++) {
    for (const [index, { slack, untilIdle }] of contenders.entries()) {
      const message = await ping(slack, threads[index]);
      threads[index] = message.thread;
      const [text, receipt] = [await message.firstText(), await message.receipt()];
      await untilIdle();
      if (round < 0) continue;
      results[index].texts.push(text);
      results[index].receipts.push(receipt);
    }
  }
  return results;
}

export const measureAwake = () =>
  withCleanUp(async (defer) => {
    const { instance, slack } = await startAdjutant(defer);
    const adjutant = { slack, untilIdle: () => untilQuiet(instance) };
    const [ours, bare] = await timeReplies(40, adjutant, await startBareApp(defer, 'awake'));
    return {
      receipt: figure(percentile(ours.receipts, 0.95), percentile(bare.receipts, 0.95)),
      warmReply: figure(median(ours.texts), median(bare.texts)),
    };
  });

const residentMebibytes = (pid: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;

export const measureAsleep = () =>
  withCleanUp(async (defer) => {
    const { instance, slack } = await startAdjutant(defer, { ADJUTANT_IDLE_SECONDS: '1' });
    const adjutant = { slack, untilIdle: () => untilAsleep(instance) };
    const [ours, bare] = await timeReplies(11, adjutant, await startBareApp(defer, 'asleep'));
    const nest = await startBaseline(defer, 'bare-nest.js');
    await sleep(IDLE_MS);
    return {
      coldReply: figure(median(ours.texts), median(bare.texts)),
      idleMemory: figure(residentMebibytes(instance.pidOf('services')), residentMebibytes(nest.pid)),
    };
  });

/** From the first message to the last thread's first text. */
async function timeFiftyThreads(contender: Contender) {
  await timeReplies(0, contender);
  const messages = await Promise.all(Array.from({ length: 50 }, () => ping(contender.slack)));
  const answeredAt: number[] = [];
  for (const { sent, firstText } of messages) answeredAt.push(sent + (await firstText()));
  return Math.max(...answeredAt) - messages[0].sent;
}

export async function measureFiftyThreads() {
  const ours = await withCleanUp(async (defer) => {
    const { instance, slack } = await startAdjutant(defer);
    return timeFiftyThreads({ slack, untilIdle: () => untilQuiet(instance) });
  });
  const bare = await withCleanUp(async (defer) => timeFiftyThreads(await startBareApp(defer, 'awake')));
  return { fiftyThreads: figure(ours, bare) };
}
