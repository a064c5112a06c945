import { setTimeout as sleep } from 'node:timers/promises';
import { playScript, type Script } from '../../support/model.js';
import { diceFor } from './dice.js';

/** The last character is one that a preview holds back, so a reply that shows it comes from a turn that has ended. */
const pongFor = (ping: string) => `${ping.replace('ping', 'pong')} That is the answer <`;

export const isWhole = (text: string) => /(<|&lt;)$/.test(text);

/**
 * Answers a ping with its pong, slowly enough for faults to land in mid-turn. As a coordinator, it tries to call each
 * task done before it sends the verifier.
 */
export const hastyModel: Script = (request) => {
  const ping = request.prompt.match(/ping-\d+\./g)?.at(-1);
  if (ping) return sleep(diceFor(ping, 'model').between(0, 4000), { text: pongFor(ping) });
  const { results } = request;
  const afterStatus = results.length ? playScript({ ...request, results: results.slice(0, 1) }) : undefined;
  if (!afterStatus || !('tool' in afterStatus) || afterStatus.tool !== 'dispatch_verifier') return playScript(request);
  if (results.length === 1) return { tool: 'update_task', input: { ...(afterStatus.input as object), status: 'done' } };
  const wasRefused = results[1].includes('is not done') || !results[1].includes('"done"');
  return wasRefused ? playScript({ ...request, results: results.toSpliced(1, 1) }) : { text: 'It is done.' };
};
