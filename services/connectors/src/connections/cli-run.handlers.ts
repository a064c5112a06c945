import { BeginCliRun, EndCliRun, ListCliRuns, Refusal } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { subcommandsOf } from '#worker-protocol';
import { cliRun } from './cli-run.js';
import { CliRunRow, CliRunRows } from './cli-run.rows.js';
import { ConnectionVault } from './vault.js';

export const cliRunHandlers = [
  handler(BeginCliRun, async ({ streamId, data, id }, { get, store }) => {
    const open = await get(ConnectionVault).open(data.personId);
    const cli = open.find(({ connection }) => connection.name === data.name)?.connection.cli;
    if (!cli) throw new Refusal('disconnected', 'This did not run: your owner has disconnected that tool.');
    // The log cannot be edited, so it takes no word on a computer's say-so.
    const words = [cli.command, ...subcommandsOf(cli.readOnly, data.words)];
    return store.run(cliRun, new BeginCliRun(streamId, { ...data, words }, id));
  }),

  ...handlersFor(cliRun, [EndCliRun]),

  handler(ListCliRuns, async ({ data: { personId, skip, take } }, { get }) => {
    const rows = await get(CliRunRows).current();
    const [found, total] = await rows.findAndCount(CliRunRow, {
      where: { personId },
      order: { sequence: 'DESC' },
      skip,
      take,
    });
    return { runs: found.map(({ run }) => run), total };
  }),
];
