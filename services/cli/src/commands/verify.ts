import { withStoredData } from '#eventing';
import type { Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import type { Answer } from './answer.js';

export async function verify(given: Settings): Promise<Answer> {
  const json = await withServers(given, (settings) => withStoredData(settings, (data) => data.verify()));
  const { messages, aggregates, damage } = json;
  return damage.length
    ? { json, lines: damage, failure: 'the stored data is damaged; restore a backup from before the damage' }
    : { json, lines: [`The log is whole: ${messages} stored messages of ${aggregates} aggregates.`] };
}
