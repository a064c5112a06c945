import {
  FindConnector,
  FindWorkspace,
  unknownConnector,
  unknownWorkspace,
  type Connector,
  type ConnectorRef,
  type WorkspaceView,
} from '#contracts';
import type { Context } from '#eventing';

export interface Membership {
  connector: Connector;
  workspace: WorkspaceView;
}

/** Refused unless `by` is a member, and the connector exists. */
export async function asMember(
  { workspaceId, connectorId, by }: ConnectorRef & { by: string },
  { send }: Pick<Context, 'send'>,
): Promise<Membership> {
  const [workspace, connector] = await Promise.all([
    send(new FindWorkspace({ id: workspaceId })),
    send(new FindConnector({ workspaceId, connectorId })),
  ]);
  if (!workspace?.members.includes(by)) throw unknownWorkspace();
  if (!connector) throw unknownConnector();
  return { connector, workspace };
}
