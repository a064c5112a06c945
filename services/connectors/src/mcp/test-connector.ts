import { TestConnector } from '#contracts';
import { handler } from '#eventing';
import { writesRepo } from '../calls/repo-writes.js';
import { asMember } from '../credentials/membership.js';
import { ConnectorFailure } from './failure.js';
import { McpClient } from './mcp-client.js';

const PATIENCE_MS = 30_000;

export const testConnector = handler(TestConnector, async ({ data }, context) => {
  const { connector } = await asMember(data, context);
  try {
    const tools = await context.get(McpClient).listTools(connector, data.by, { fresh: true, timeoutMs: PATIENCE_MS });
    return {
      ok: true as const,
      tools: tools.map((tool) => ({
        name: tool.name,
        readOnly: tool.readOnly,
        ...(writesRepo(tool) && { writesRepo: true }),
      })),
    };
  } catch (error) {
    if (error instanceof ConnectorFailure) return { ok: false as const, problem: error.message };
    throw error;
  }
});
