import { setTimeout as sleep } from 'node:timers/promises';
import type { Instance } from '../../support/instance.js';
import type { PlaygroundClient } from '../../support/playground.js';
import { computersIn } from './computers.js';
import type { Dice } from './dice.js';

const SLACK_METHODS = [
  ...['chat.postMessage', 'chat.update', 'chat.startStream', 'chat.appendStream', 'chat.stopStream'],
  ...['reactions.add', 'conversations.replies', 'agents.sessions.setStatus'],
];
const GITHUB_WRITES = ['/git-receive-pack', '/pulls', '/comments', '/check-runs', '/access_tokens'];

/** Gives false when there was nothing to strike. */
type Fault = () => Promise<unknown> | boolean;

function faultsOn(instance: Instance, playground: PlaygroundClient, dice: Dice): Record<string, Fault> {
  const killInComputer = (isTarget: (command: string[]) => boolean) => () => {
    const all = computersIn(instance.home).flatMap(({ processes }) => processes);
    const target = dice.pick(all.filter(({ command }) => isTarget(command)));
    try {
      return Boolean(target) && process.kill(target.pid, 'SIGKILL');
    } catch {
      return false;
    }
  };
  const slack = (kind: 'rate_limit' | 'server_error' | 'drop_response') => () =>
    Promise.all(SLACK_METHODS.map((method) => dice.chance(0.5) && playground.fault({ method, kind })));
  const github = (fault: 429 | 500 | 'drop') => () =>
    playground.post('/github/faults', {
      fault,
      ...(dice.chance(0.3) ? { method: 'GET' } : { method: 'POST', path: dice.pick(GITHUB_WRITES) }),
    });

  return {
    'kill services': () => instance.killAndAwaitRestart('services'),
    'kill NATS': () => instance.killAndAwaitRestart('nats'),
    'kill PostgreSQL': () => instance.killAndAwaitRestart('postgres'),
    'kill a worker': killInComputer(
      ([program, ...args]) => /node$/.test(program) && /worker\/src\/main\.js/.test(args.join()),
    ),
    'kill a runtime': killInComputer(([program]) => /copilot/.test(program)),
    'drop sockets': playground.dropSockets,
    'Slack 429': slack('rate_limit'),
    'Slack 500': slack('server_error'),
    'Slack acts and hangs up': slack('drop_response'),
    'Slack sends twice': () => playground.nextDelivery({ twice: true }),
    'GitHub 429': github(429),
    'GitHub 500': github(500),
    'GitHub acts and hangs up': github('drop'),
    'Slack and GitHub are late': async () => {
      const pid = instance.pidOf('playground');
      process.kill(pid, 'SIGSTOP');
      await sleep(dice.between(2000, 12_000));
      process.kill(pid, 'SIGCONT');
    },
  };
}

/** Goes through every fault, in a new order each time, until `over`. Gives how often each struck. */
export async function causeHavoc(instance: Instance, playground: PlaygroundClient, dice: Dice, over: AbortSignal) {
  const faults = faultsOn(instance, playground, dice);
  const struck = Object.fromEntries(Object.keys(faults).map((name) => [name, 0]));
  while (!over.aborted) {
    for (const name of dice.shuffled(Object.keys(faults))) {
      await sleep(dice.between(1000, 6000));
      if (over.aborted) break;
      if ((await faults[name]()) !== false) struck[name]++;
    }
  }
  await playground.clearFaults();
  await playground.post('/github/faults/clear');
  return struck;
}
