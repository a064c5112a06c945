import { EventingAdmin } from '#eventing';
import { OperatorError, type Settings } from '#platform';
import { runningOn } from '../home/run-record.js';
import { settingsWith } from '../home/with-servers.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';
import { describeParked } from './status.js';

export async function retry({ home }: Settings): Promise<Answer> {
  const servers = runningOn(home)?.servers;
  if (!servers) throw new OperatorError(`not running on ${home}; a start tries every parked event again`);
  const json = await withServices(settingsWith(servers), {}, ({ get }) => get(EventingAdmin).retryParked());
  const { handled, parkedEvents } = json;
  return {
    json,
    lines: [`Handled now: ${handled}`, `Still parked: ${parkedEvents.length}`, ...parkedEvents.map(describeParked)],
    ...(parkedEvents.length && { failure: 'some events are still parked; mend what their reasons name' }),
  };
}
