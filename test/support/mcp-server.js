// A stdio MCP server for a job to run, from the clone into which a test commits it.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'probe', version: '1.0.0' });
server.registerTool('where', { description: 'Says where it runs.' }, () => {
  const { GREETING, http_proxy } = process.env;
  const text = `${GREETING} from ${process.cwd()}, ${http_proxy ? 'with' : 'without'} the job's environment`;
  return { content: [{ type: 'text', text }] };
});
await server.connect(new StdioServerTransport());
