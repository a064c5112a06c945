import { setTimeout as delay } from 'node:timers/promises';
import { ListConnectorTools, ListUsableConnectors, type ConnectorTool } from '#contracts';
import { handler } from '#eventing';
import { clip } from '#platform';
import { ConnectorFailure } from '../mcp/failure.js';
import { McpClient, type McpTool } from '../mcp/mcp-client.js';
import { MAX_BYTES, sizeOf } from './answers.js';
import { asFailure, NOT_USABLE } from './call-connector.js';
import { whyForbidden } from './rules.js';

const QUICK_MS = 4000;
const MAX_DESCRIPTION = 4000;
const MAX_SCHEMA_BYTES = 40_000;

function fitting(tools: McpTool[]): ConnectorTool[] {
  let room = MAX_BYTES;
  return tools
    .map(({ name, description, readOnly, inputSchema }) => ({
      name,
      description: clip(description, MAX_DESCRIPTION),
      readOnly,
      inputSchema: sizeOf(inputSchema) <= MAX_SCHEMA_BYTES ? inputSchema : undefined,
    }))
    .filter((tool) => (room -= sizeOf(tool)) >= 0);
}

export const listConnectorTools = handler(ListConnectorTools, async ({ data }, { send, get }) => {
  const { turn, connectorId, quick } = data;
  const connector = (await send(new ListUsableConnectors({ turn }))).connectors.find(({ id }) => id === connectorId);
  if (!connector) return { tools: [], problem: NOT_USABLE };
  const listing = get(McpClient).listTools(connector, turn.requester).catch(asFailure);
  // The listing goes on, so that a later one finds it cached.
  const tools = await (quick ? Promise.race([listing, delay(QUICK_MS, undefined, { ref: false })]) : listing);
  if (!tools) return { tools: [], problem: 'The server is slow to answer.' };
  if (tools instanceof ConnectorFailure) return { tools: [], problem: tools.message };
  return { tools: fitting(tools.filter((tool) => !whyForbidden(connector, tool))) };
});
