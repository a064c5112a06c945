import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { Router } from 'express';
import { credentialOf } from '../auth.js';
import { holderOfUserToken } from '../login/logins.js';
import type { Site } from '../site.js';
import { actionsTools } from './actions-tools.js';
import { jiraTools } from './jira-tools.js';
import { repoTools } from './repo-tools.js';

const TOOLS = [...repoTools, ...actionsTools, ...jiraTools];
/** As on GitHub, Actions must be asked for. */
const USUAL_TOOLSETS = 'context,repos,issues';

/** A few tools of GitHub's MCP server. It keeps no sessions, so each request gets a server of its own. */
export const mcpRoutes = (site: Site): Router =>
  Router().all(['/{readonly}', '/x/:toolset{/readonly}'], async (request, response) => {
    const account = holderOfUserToken(site.store, credentialOf(request));
    if (!account) return void response.status(401).set('www-authenticate', 'Bearer').send('Bad credentials');
    if (request.method !== 'POST') return void response.status(405).set('allow', 'POST').end();

    const toolsets = String(request.params.toolset ?? request.get('x-mcp-toolsets') ?? USUAL_TOOLSETS).split(/\s*,\s*/);
    const onlyReads = /\/readonly\/?$/.test(request.path);
    const server = new McpServer({ name: 'playground-github', version: '1.0.0' });
    for (const tool of TOOLS) {
      const isAsked = toolsets.includes('all') || toolsets.includes(tool.toolset);
      if (isAsked && (tool.readOnly || !onlyReads)) tool.register(server, { site, account });
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    response.on('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
