import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection, EVENTS } from '../../libs/eventing/src/connection.js';
import { readEvents } from '../../libs/eventing/src/log.js';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { startInstance, type Instance } from '../support/instance.js';
import { startModel, type Script } from '../support/model.js';
import { PlaygroundClient, startTestPlayground } from '../support/playground.js';
import { answerAtOnce } from './stopwatch.js';

const QUIET_MS = 500;

/** What a run has started, to be ended in reverse. */
export type Defer = (end: () => unknown) => void;

export async function withCleanUp<T>(run: (defer: Defer) => Promise<T>) {
  const ends: (() => unknown)[] = [];
  try {
    return await run((end) => ends.unshift(end));
  } finally {
    for (const end of ends) await end();
  }
}

export async function withLog<T>({ home }: Instance, use: (log: Connection) => Promise<T>) {
  const log = await Connection.open(runningOn(home)?.servers?.natsUrl);
  return use(log).finally(() => log.close());
}

/** Until no turn runs and the log has stopped growing, so that one sample does not pay for the last. */
export const untilQuiet = (instance: Instance) =>
  withLog(instance, async (log) => {
    const isWorking = async () =>
      !(await (await fetch(`${instance.url}/metrics`)).text()).includes('adjutant_turns{state="running"} 0');
    for (let before = -1; before !== (before = await log.lastSequence()) || (await isWorking());) await sleep(QUIET_MS);
    await sleep(QUIET_MS);
  });

export const untilAsleep = (instance: Instance) =>
  withLog(instance, async (log) => {
    const lastEvent = async () => readEvents((await log.last(EVENTS, 'events.computer.bot-chief-ada'))!).at(-1);
    await instance.until('the computer to stop', async () => (await lastEvent())?.type === 'computer.stopped');
    await sleep(QUIET_MS);
  });

async function modelFor(defer: Defer, script: Script) {
  const model = await startModel((request) => {
    model.requests.length = 0;
    return script(request);
  });
  defer(model.stop);
  return model;
}

export async function startAdjutant(defer: Defer, env = {}, script = answerAtOnce) {
  const instance = await startInstance({ env: { ...(await modelFor(defer, script)).env, ...env } });
  defer(instance.remove);
  return { instance, slack: new PlaygroundClient(instance.playgroundUrl) };
}

/** A baseline in a process of its own, which says when it has nothing left to do. */
export async function startBaseline(defer: Defer, file: string, args: string[] = [], env = {}) {
  const child = fork(join(import.meta.dirname, file), args, {
    execArgv: [],
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit');
  defer(() => (child.kill(), exited));
  const messages = on(child, 'message');
  const untilIdle = async () => {
    const hasEnded = await Promise.race([messages.next().then(() => false), exited.then(() => true)]);
    if (hasEnded) throw new Error(`${file} ended early`);
  };
  await untilIdle();
  return { pid: child.pid!, untilIdle };
}

export async function startBareApp(defer: Defer, state: 'awake' | 'asleep') {
  const playground = await startTestPlayground();
  defer(playground.close);
  const HOME = join(playground.home, 'bare');
  await mkdir(HOME);
  const env = { ...playground.environment.slack, ...(await modelFor(defer, answerAtOnce)).env, HOME };
  const { untilIdle } = await startBaseline(defer, 'bare-app.js', [state], env);
  return { slack: playground.client, untilIdle };
}
