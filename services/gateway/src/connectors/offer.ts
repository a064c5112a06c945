import { ListConnectorAccess, ListConnectorTools, ListUsableConnectors, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { Tool } from '../tools/tool.js';
import { chooseTools } from './choose-tools.js';
import { connectorTools, namedTool } from './connector-tools.js';
import { connectorInstructions } from './instructions.js';

/** What a turn's brief holds of connectors. Only servers that its requester has connected are asked, and not for long. */
export async function connectorOffer(turn: Turn, { send }: Context): Promise<{ tools: Tool[]; instructions?: string }> {
  const { connectors, withheld } = await send(new ListUsableConnectors({ turn }));
  if (!connectors.length) {
    return { tools: [], instructions: withheld.length ? connectorInstructions([], withheld) : undefined };
  }
  const refs = connectors.map(({ id, workspaceId }) => ({ workspaceId, connectorId: id }));
  const access = await send(new ListConnectorAccess({ personId: turn.requester, connectors: refs }));
  const listed = await Promise.all(
    connectors.map(async ({ id: connectorId, alias }) => {
      const state = access.find((one) => one.connectorId === connectorId)?.state ?? 'connect';
      const list =
        state === 'ready' ? await send(new ListConnectorTools({ turn, connectorId, quick: true })) : undefined;
      return { alias, state, tools: list?.tools ?? [], problem: list?.problem };
    }),
  );
  const chosen = chooseTools(listed);
  const standings = listed.map(({ alias, state, tools, problem }) => ({
    alias,
    state,
    isWhole: !problem && chosen.filter((one) => one.alias === alias).length === tools.length,
  }));
  return {
    tools: [...connectorTools, ...chosen.map(({ definition, readOnly }) => namedTool(definition, !readOnly))],
    instructions: connectorInstructions(standings, withheld),
  };
}
