// A stdio MCP server for a job to run. Tests bundle it, since a computer cannot see node_modules.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'probe', version: '1.0.0' });
server.registerTool('where', { description: 'Says where it runs.' }, () => {
  const { GREETING, http_proxy } = process.env;
  const text = `${GREETING} from ${process.cwd()}, ${http_proxy ? 'with' : 'without'} the job's environment`;
  return { content: [{ type: 'text', text }] };
});
await server.connect(new StdioServerTransport());
