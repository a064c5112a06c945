import { EventingAdmin, type ParkedEvent } from '#eventing';
import { isAlive, messageOf, OperatorError, type Settings } from '#platform';
import { runningOn } from '../home/run-record.js';
import { settingsWith } from '../home/with-servers.js';
import type { ServerUrls } from '../servers/servers.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

export async function status({ home }: Settings): Promise<Answer> {
  const running = runningOn(home);
  if (!running) throw new OperatorError(`not running on ${home}`);
  const processes = running.processes.filter(isAlive).map(({ name, pid }) => ({ name, pid }));
  const lines = processes.map(({ name, pid }) => `${name.padEnd(12)}pid ${pid}`);
  try {
    const { lag, parked } = await readBacklog(running.servers);
    return {
      json: { processes, lag, parked: parked.length, parkedEvents: parked },
      lines: [
        ...lines,
        `Events not yet projected: ${lag}`,
        `Parked events: ${parked.length}`,
        ...parked.map(
          ({ reactor, sequence, subject, reason }) => `  ${reactor} at ${sequence} (${subject}): ${reason}`,
        ),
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

async function readBacklog(servers?: ServerUrls): Promise<{ lag: number; parked: ParkedEvent[] }> {
  if (!servers) throw new Error('the servers are still starting');
  return withServices(settingsWith(servers), {}, async ({ get }) => ({
    lag: await get(EventingAdmin).lag(),
    parked: await get(EventingAdmin).parked(),
  }));
}
