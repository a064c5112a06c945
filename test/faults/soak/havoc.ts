import { setTimeout as sleep } from 'node:timers/promises';
import type { Instance } from '../../support/instance.js';
import type { PlaygroundClient } from '../../support/playground.js';
import { until } from '../../support/until.js';
import { processesInComputers } from './computers.js';
import { diceFor } from './dice.js';

const SLACK_METHODS = [
  ...['chat.postMessage', 'chat.update', 'chat.startStream', 'chat.appendStream', 'chat.stopStream'],
  ...['reactions.add', 'conversations.replies', 'agents.sessions.setStatus'],
];
const GITHUB_WRITES = ['/git-receive-pack', '/pulls', '/comments', '/check-runs', '/access_tokens'];

/** The people keep turns coming, so a wait this long means that no process is recognised. */
const TARGET_MS = 300_000;

type Faults = Record<string, () => Promise<unknown>>;

function faultsOn(instance: Instance, playground: PlaygroundClient, seed: string, over: AbortSignal): Faults {
  const [dice, aim] = [diceFor(seed, 'faults'), diceFor(seed, 'aim')];
  const kill = (isTarget: (command: string[]) => boolean) => {
    const target = aim.pick(processesInComputers(instance.home).filter(({ command }) => isTarget(command)));
    try {
      return Boolean(target) && process.kill(target.pid, 'SIGKILL');
    } catch {
      return false;
    }
  };
  const killInComputer = (isTarget: (command: string[]) => boolean) => () =>
    until(`a process to kill: ${isTarget}`, () => over.aborted || kill(isTarget), TARGET_MS);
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

/**
 * Goes through every fault, in a new order each round, until `over`. Gives the number of whole rounds. Faults that wait
 * for a call to Slack or GitHub stay set.
 */
export async function causeHavoc(
  instance: Instance,
  playground: PlaygroundClient,
  { seed, rounds = Infinity }: { seed: string; rounds?: number },
  over: AbortSignal,
) {
  const dice = diceFor(seed, 'havoc');
  const faults = faultsOn(instance, playground, seed, over);
  for (let round = 0; round < rounds; round++) {
    for (const name of dice.shuffled(Object.keys(faults))) {
      await sleep(dice.between(1000, 6000));
      if (!over.aborted) await faults[name]();
      if (over.aborted) return round;
    }
  }
  return rounds;
}
