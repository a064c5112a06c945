import { randomUUID } from 'node:crypto';
import {
  AddConnector,
  AddMember,
  CreateWorkspace,
  ListConnectorAccess,
  RegisterPerson,
  type Connector,
} from '#contracts';
import type { RunningServices } from '#eventing';
import type { ConnectorFailure } from '../../services/connectors/src/mcp/failure.js';

type Sender = Pick<RunningServices, 'send'>;

export const refOf = ({ workspaceId, id }: Connector, by: string) => ({ workspaceId, connectorId: id, by });

/** A connector in a new workspace, which ada owns and bob is in. */
export async function newConnector({ send }: Sender, settings: Partial<Connector> & Pick<Connector, 'url' | 'auth'>) {
  const workspaceId = randomUUID().slice(0, 8);
  await send(new RegisterPerson('ada', { name: 'Ada' }));
  await send(new RegisterPerson('bob', { name: 'Bob <b>' }));
  await send(new CreateWorkspace(workspaceId, { name: 'Acme', owner: 'ada' }));
  await send(new AddMember(workspaceId, { personId: 'bob', by: 'ada' }));
  const adding = { workspaceId, by: 'ada', requestId: 'add', name: 'notes' };
  return send(new AddConnector({ ...adding, settings: { title: 'Notes', ...settings } }));
}

export const stateOf = async ({ send }: Sender, connector: Connector, personId: string) =>
  (await send(new ListConnectorAccess({ personId, connectors: [refOf(connector, personId)] })))[0]?.state;

export const failureOf = (work: Promise<unknown>) =>
  work.then(
    (result) => Promise.reject(new Error(`It gave ${JSON.stringify(result)}`)),
    ({ kind, message, mayHaveRun }: ConnectorFailure) => ({ kind, message, mayHaveRun }),
  );
