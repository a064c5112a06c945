import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { playScript, type Script } from '../support/model.js';
import type { Call, PlaygroundClient } from '../support/playground.js';

/** Times come from the local Slack's own record, so looking seldom costs no precision, and takes no CPU from the work. */
const LOOK_MS = 200;
const PATIENCE_MS = 600_000;
const CHANNEL = 'dm-ada';

export const now = () => performance.timeOrigin + performance.now();

/** Answers a timed message at once, and plays the playground's script for any other. */
export const answerAtOnce: Script = (request) => {
  const mark = request.prompt.match(/ping-[\da-f]{8}/g)?.at(-1);
  return mark ? { text: `${mark.replace('ping', 'pong')} is the answer.` } : playScript(request);
};

/** When Slack took the first call since `after` that matches. */
async function timeOfCall(slack: PlaygroundClient, after: number, what: string, matches: (call: Call) => boolean) {
  for (let seen = after; now() - after < PATIENCE_MS;) {
    await sleep(LOOK_MS);
    const { calls } = await slack.get<{ calls: Call[] }>(`/slack/calls?after=${seen}`);
    const found = calls.find((call) => call.ok && matches(call));
    if (found) return found.at;
    seen = calls.at(-1)?.at ?? seen;
  }
  throw new Error(`Slack never got ${what}`);
}

/** Sends a message, in a new thread unless one is given. Its times can be asked for at any moment after. */
export async function ping(slack: PlaygroundClient, thread?: string) {
  const mark = randomUUID().slice(0, 8);
  const before = now();
  const { ts } = await slack.say('ada', CHANNEL, `ping-${mark}`, thread);
  // By Slack's own stamp. The request that stands in for a person would add to both sides, and flatter a ratio.
  const sent = Number(ts) * 1000;
  const until = async (what: string, matches: (call: Call) => boolean) =>
    (await timeOfCall(slack, before, what, matches)) - sent;
  return {
    thread: thread ?? ts,
    sent,
    receipt: () => until('a reaction', ({ method, args }) => method === 'reactions.add' && args.timestamp === ts),
    firstText: () => until('an answer', ({ args }) => JSON.stringify(args).includes(`pong-${mark}`)),
  };
}

export async function timeToOpenHome(slack: PlaygroundClient) {
  const opened = now();
  await slack.openHome('ada');
  const isHome = ({ method, args }: Call) => method === 'views.publish' && args.user_id === 'ada';
  return (await timeOfCall(slack, opened, 'App Home', isHome)) - opened;
}
