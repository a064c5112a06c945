import { FindBot, ListCliRuns, ListConnections, Refusal, RemoveConnection, SaveConnection } from '#contracts';
import type { Context } from '#eventing';
import type { Modal } from '../cards/config.js';
import { CONNECTION_ACTIONS, connectionForm, RUNS_A_PAGE, runsModal } from '../cards/connections.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';

async function edit({ user: personId, value }: Press, { send }: Context): Promise<Modal> {
  const connection = (await send(new ListConnections({ personId }))).find(({ name }) => name === value);
  if (!connection?.fields.length) throw new Refusal('unknown-connection', 'This connection is no longer offered.');
  return connectionForm(connection);
}

async function save({ user: personId, metadata: name, values: typed }: Submission, { send }: Context): Promise<void> {
  const values = Object.fromEntries(Object.entries(typed).map(([key, value]) => [key, value ?? '']));
  const [problem] = Object.entries((await send(new SaveConnection({ personId, name, values }))).problems);
  if (problem) throw new FieldError(...problem);
}

async function showRuns({ user: personId, value }: Press, { send }: Context): Promise<Modal> {
  const page = Math.max(0, Number.parseInt(value) || 0);
  const found = await send(new ListCliRuns({ personId, skip: page * RUNS_A_PAGE, take: RUNS_A_PAGE }));
  const ids = [...new Set(found.runs.map(({ botId }) => botId))];
  const bots = await Promise.all(ids.map((id) => send(new FindBot({ id }))));
  return runsModal(page, found, new Map(bots.flatMap((bot) => (bot ? [[bot.id, bot.name] as const] : []))));
}

/** Each acts on the presser's own connections, whatever the button holds. */
export const connectionControls: Controls = {
  buttons: {
    [CONNECTION_ACTIONS.edit]: edit,
    [CONNECTION_ACTIONS.remove]: async ({ user: personId, value: name }, { send }) =>
      void (await send(new RemoveConnection({ personId, name }))),
    [CONNECTION_ACTIONS.runs]: showRuns,
    [CONNECTION_ACTIONS.newerRuns]: showRuns,
  },
  forms: { [CONNECTION_ACTIONS.save]: save },
};
