import { FindConnector, unknownConnector, type Connector, type ConnectorRef } from '#contracts';
import type { Context } from '#eventing';

/** The connector, if it is of one of this person's workspaces, and what names it in a request of theirs. */
export async function connectorOfMember(
  connectorId: string,
  by: string,
  { send }: Context,
): Promise<{ connector: Connector; ref: ConnectorRef & { by: string } }> {
  const connector = await send(new FindConnector({ connectorId, by }));
  if (!connector) throw unknownConnector();
  return { connector, ref: { workspaceId: connector.workspaceId, connectorId, by } };
}
