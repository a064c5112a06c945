import { TestConnector } from '#contracts';
import { handler } from '#eventing';
import { asMember } from '../credentials/membership.js';
import { ConnectorFailure } from './failure.js';
import { McpClient } from './mcp-client.js';

const PATIENCE_MS = 30_000;

export const testConnector = handler(TestConnector, async ({ data }, context) => {
  const { connector } = await asMember(data, context);
  try {
    const tools = await context.get(McpClient).listTools(connector, data.by, { fresh: true, timeoutMs: PATIENCE_MS });
    return { ok: true as const, tools: tools.map(({ name, readOnly }) => ({ name, readOnly })) };
  } catch (error) {
    if (error instanceof ConnectorFailure) return { ok: false as const, problem: error.message };
    throw error;
  }
});
