import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { hostMcp, type HostOptions } from './mcp-mock.js';

/**
 * MCP's reference server. Its own launcher listens on every address, so it is hosted here instead. It runs in the
 * test's process, whose environment its `get-env` tool gives out.
 */
export const startEverything = (options: HostOptions = {}) => hostMcp(createServer, options);
