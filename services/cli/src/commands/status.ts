import { countAllTurns, ReadGitHubIntake, type GitHubIntake, type TurnCounts } from '#contracts';
import { EventingAdmin, type ParkedEvent } from '#eventing';
import { isAlive, messageOf, OperatorError, type Settings } from '#platform';
import { isFromElsewhere, runningOn } from '../home/run-record.js';
import { settingsWith } from '../home/with-servers.js';
import type { ServerUrls } from '../servers/servers.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

export async function status({ home }: Settings): Promise<Answer> {
  const running = runningOn(home);
  if (!running) throw new OperatorError(`not running on ${home}`);
  const processes = running.processes
    .filter((child) => isFromElsewhere(running) || isAlive(child))
    .map(({ name, pid }) => ({ name, pid }));
  const lines = processes.map(({ name, pid }) => `${name.padEnd(12)}pid ${pid}`);
  try {
    const { lag, parked, turns, github } = await readBacklog(running.servers);
    return {
      json: { processes, lag, parked: parked.length, parkedEvents: parked, turns, github },
      lines: [
        ...lines,
        `Turns: ${turns ? describe(turns) : 'unknown, since agents or ledger is not ready'}`,
        ...(github ? describeIntake(github) : []),
        `Events not yet projected: ${lag}`,
        `Parked events: ${parked.length}`,
        ...parked.map(describeParked),
      ],
    };
  } catch (error) {
    // The processes matter most when NATS is down.
    const problem = messageOf(error);
    return {
      json: { processes, lag: null, parked: null, problem },
      lines: [...lines, `The log cannot be read: ${problem}`],
    };
  }
}

export const describeParked = ({ reactor, sequence, subject, reason }: ParkedEvent): string =>
  `  ${reactor} at ${sequence} (${subject}): ${reason}`;

const describe = ({ running, limit, waiting, paused }: TurnCounts): string =>
  `${running} running of ${limit} at once, ${waiting} waiting, ${paused} paused at a daily cap`;

const describeIntake = ({ listens, pollSeconds, problems }: GitHubIntake): string[] => [
  `GitHub: ${listens ? 'listens for webhooks, and also polls' : 'polls'} every ${pollSeconds} seconds`,
  ...problems.map((problem) => `  ${problem}`),
];

interface Backlog {
  github: GitHubIntake | null;
  lag: number;
  parked: ParkedEvent[];
  turns: TurnCounts | null;
}

async function readBacklog(servers?: ServerUrls): Promise<Backlog> {
  if (!servers) throw new Error('the servers are still starting');
  return withServices(settingsWith(servers), {}, async ({ get, send }) => ({
    lag: await get(EventingAdmin).lag(),
    parked: await get(EventingAdmin).parked(),
    // A query would wait a minute for a service that is down.
    turns: (await get(EventingAdmin).unready(['agents', 'ledger'])).length ? null : await countAllTurns(send),
    github: (await get(EventingAdmin).unready(['github'])).length
      ? null
      : ((await send(new ReadGitHubIntake({}))) ?? null),
  }));
}
