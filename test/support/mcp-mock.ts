import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import express, { type Express, type RequestHandler } from 'express';

export async function listen(app: Express) {
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, hangUp: () => server.closeAllConnections(), stop: () => server.close().closeAllConnections() };
}

export interface HostOptions {
  /** Answers 401 to anything but `Bearer <token>`. */
  token?: string;
  /** Answers in plain JSON, and not as a stream of events. */
  json?: boolean;
}

/** Serves an SDK server over Streamable HTTP on loopback, one for each session. */
export async function hostMcp(
  create: () => { server: Pick<Server, 'connect'>; cleanup?(): void },
  options: HostOptions,
) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const app = express().use(express.json({ limit: '10mb' }));
  const host = {
    app,
    token: options.token,
    /** Every request that arrived, turned away or not. `method` is JSON-RPC's, or else HTTP's. */
    requests: [] as { method: string; headers: Record<string, unknown> }[],
    count: (method: string) => host.requests.filter((request) => request.method === method).length,
    /** Sees each request first. */
    intercept: undefined as RequestHandler | undefined,
    /** From now on, requests in the sessions so far get 404. */
    expireSessions: () => [...sessions.values()].forEach((transport) => void transport.close()),
  };
  const open = async () => {
    const { server, cleanup } = create();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: options.json,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    transport.onclose = () => {
      sessions.delete(transport.sessionId!);
      cleanup?.();
    };
    await server.connect(transport);
    return transport;
  };
  app.all(
    '/mcp',
    (request, response, next) => {
      host.requests.push({ method: request.body?.method ?? request.method, headers: request.headers });
      if (host.intercept) return host.intercept(request, response, next);
      next();
    },
    async (request, response) => {
      if (host.token && request.get('authorization') !== `Bearer ${host.token}`) return void response.sendStatus(401);
      const id = request.get('mcp-session-id');
      const transport = id ? sessions.get(id) : await open();
      if (transport) await transport.handleRequest(request, response, request.body);
      else response.status(404).json({ jsonrpc: '2.0', id: null, error: { code: -32001, message: 'No such session' } });
    },
  );
  const { origin, hangUp, stop } = await listen(app);
  const close = () => {
    host.expireSessions();
    stop();
  };
  return Object.assign(host, { origin, url: `${origin}/mcp`, hangUp, stop: close });
}

export interface MockTool {
  name: string;
  description?: string;
  readOnly?: boolean;
  inputSchema?: object;
  /** Gives a text or a whole result. One that never settles is a slow server. */
  run?(input: Record<string, unknown>, headers: Record<string, unknown>): unknown;
}

const NOTES: MockTool[] = [
  { name: 'read_note', readOnly: true, run: () => 'The note says hello.' },
  { name: 'write_note', run: () => 'Written.' },
];

/** An MCP server with the given tools. `calls` holds those that reached a tool. */
export async function startMcpMock({
  tools = NOTES,
  pageSize = 100,
  ...options
}: HostOptions & { tools?: MockTool[]; pageSize?: number } = {}) {
  const calls: { name: string; arguments: Record<string, unknown>; authorization?: string }[] = [];
  const create = () => {
    const server = new Server({ name: 'mock', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const start = Number(params?.cursor ?? 0);
      return {
        tools: tools.slice(start, start + pageSize).map(({ name, description, readOnly, inputSchema }) => ({
          name,
          description,
          inputSchema: inputSchema ?? { type: 'object' },
          annotations: { readOnlyHint: readOnly },
        })),
        nextCursor: start + pageSize < tools.length ? String(start + pageSize) : undefined,
      };
    });
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestInfo }) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw Object.assign(new Error(`Unknown tool ${params.name}`), { code: -32602 });
      const [input, headers] = [params.arguments ?? {}, requestInfo!.headers];
      calls.push({ name: tool.name, arguments: input, authorization: headers.authorization as string });
      const result = (await tool.run?.(input, headers)) ?? 'Done.';
      return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
    });
    return { server };
  };
  return Object.assign(await hostMcp(create, options), { calls });
}
export type McpMock = Awaited<ReturnType<typeof startMcpMock>>;
