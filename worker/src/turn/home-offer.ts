import { setTimeout as delay } from 'node:timers/promises';
import { MAX_OBSTACLE, shellWord, type HomeReport, type Start } from '#worker-protocol';
import { reasonOf } from '../text.js';
import type { Computer } from './computer.js';
import { familyOf, statusOf } from './processes.js';
import { runStep, type StepOptions } from './setup.js';

/** A file's times come from a clock that may be 10 ms behind. */
const CLOCK_MS = 20;

/** What tools leave in /tmp, and do not miss. */
const SCRAPS = ['node-compile-cache', 'v8-compile-cache*', 'yarn--*', 'hsperfdata_*', 'uv-*.lock'];

const anyOf = (test: string, values: string[]): string =>
  `\\( ${values.map((value) => `${test} ${shellWord(value)}`).join(' -o ')} \\)`;

/** Prints the first reason why a copy of the home, without its clone's history, would not do for another job. */
function inspection(since: Date): string {
  const changed = `-newerct ${shellWord(since.toISOString())} -print -quit 2>/dev/null`;
  const scraps = SCRAPS.map((name) => `/tmp/${name}`);
  return `found() { [ -z "$2" ] || { echo "$1 ($2)."; exit; }; }
found 'Set-up wrote outside the home' "$(find / /tmp /dev/shm -xdev -mindepth 1 \\( -path "$HOME" -o ${anyOf('-path', scraps)} \\) -prune \\
  -o ! ${anyOf('-path', ['/tmp', '/dev/shm', '/dev', '/proc', '/run/gateway'])} -user "$(id -u)" ${changed})"
found "Set-up changed the clone's history" "$(find .git/HEAD .git/packed-refs .git/refs .git/objects ${changed})"
holder=$(printf '%s\\n' "$OF_THIS_JOB" | LC_ALL=C grep -rlF -f - --exclude=HEAD "$HOME" 2>&1 | head -n 1)
found "Set-up saved the job's key or branch, or a file that cannot be read" "$holder"`;
}

/** A step's shell has ended, so whatever it left running was adopted by the computer's first process. */
async function anyLeftRunning(): Promise<boolean> {
  const ours = await familyOf([], [process.pid]);
  for (let pid = process.ppid; pid; pid = (await statusOf(pid))?.parent ?? 0) ours.add(pid);
  for (const pid of await familyOf([], [1])) if (!ours.has(pid)) return true;
  return false;
}

async function obstacleToCopy(since: Date, words: string[], options: StepOptions): Promise<string | undefined> {
  if (await anyLeftRunning()) return 'Set-up left a process running.';
  const env = { ...options.env, OF_THIS_JOB: words.join('\n') };
  const { output, problem } = await runStep(inspection(since), { ...options, env });
  return problem ? `The check of the home ${problem}.` : output.trim() || undefined;
}

/**
 * Runs a job's last set-up step. If the brief asks, it then offers the home for copying, and waits until that is over.
 * Nothing but the base branch's set-up runs before the one report that the gateway takes.
 */
export async function offeringHome<T extends { problem?: string }>(
  { turnId, key, brief: { wantsHome } }: Start,
  { link }: Pick<Computer, 'link'>,
  options: StepOptions,
  setUp: () => Promise<T>,
): Promise<T> {
  if (!wantsHome) return setUp();
  const report = (offer?: HomeReport['offer']): Promise<void> => link.report({ type: 'home', turnId, offer });
  if ((await runStep('git rev-parse HEAD', options)).output.trim() !== wantsHome.commit) return report().then(setUp);

  const since = new Date();
  await delay(CLOCK_MS);
  const result = await setUp();
  if (result.problem) return result;
  if (Date.now() - since.getTime() < wantsHome.afterSeconds * 1000) return report().then(() => result);
  const words = [key, btoa(`turn:${key}`), wantsHome.branch];
  const obstacle = await obstacleToCopy(since, words, options).catch(reasonOf);
  await report({ obstacle: obstacle?.replaceAll(key, '[turn key]').slice(0, MAX_OBSTACLE) });
  return result;
}
