import { ListConnections, Refusal, ReleaseClis, RemoveConnection, SaveConnection } from '#contracts';
import { handler } from '#eventing';
import { ConnectionCatalogue } from './catalogue.js';
import { readValues } from './values.js';
import { ConnectionVault } from './vault.js';
import { releaseOf, viewsOf } from './views.js';

export const connectionHandlers = [
  handler(ListConnections, async ({ data }, { get }) =>
    viewsOf(get(ConnectionCatalogue).all, await get(ConnectionVault).saved(data.personId)),
  ),

  handler(SaveConnection, async ({ data: { personId, name, values: typed } }, { get }) => {
    const [connection, vault] = [get(ConnectionCatalogue).find(name), get(ConnectionVault)];
    if (!connection) throw new Refusal('unknown-connection', 'This connection is no longer offered.');
    const { values, problems } = readValues(connection, typed, (await vault.saved(personId)).get(name)?.values);
    if (!Object.keys(problems).length) await vault.save(personId, connection, values);
    return { problems };
  }),

  handler(RemoveConnection, async ({ data }, { get }) => {
    await get(ConnectionVault).remove(data.personId, data.name);
    return {};
  }),

  handler(ReleaseClis, async ({ data }, { get }) => {
    const open = await get(ConnectionVault).open(data.personId);
    const clis = open.flatMap(({ connection, values }) => releaseOf(connection, values) ?? []);
    const others = get(ConnectionCatalogue).all.filter(
      ({ name, cli }) => cli && !clis.some((one) => one.name === name),
    );
    return { clis, others: others.map(({ title }) => title) };
  }),
];
