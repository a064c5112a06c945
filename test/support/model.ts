import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import {
  CompletionRequest,
  streamCompletion,
  type Completion,
} from '../../services/playground/src/model/completions.js';
import { playScript } from '../../services/playground/src/model/script.js';

export { playScript };

export type ModelRequest = CompletionRequest & {
  model: string;
  /** Every image in the request, the conversation's earlier ones too. */
  images: Buffer[];
  /** The tools' whole definitions. */
  toolText: string;
  headers: IncomingHttpHeaders;
  /** Settles when the answer is over, or its caller has gone. */
  closed: Promise<unknown>;
};

/** `status` is an HTTP error. `partial` streams that text and then never ends. `hangUp` gives no answer at all. */
export type ModelAnswer =
  | Completion
  | { calls: { tool: string; input: unknown }[] }
  | { status: number; message?: string }
  | { partial: string }
  | { hangUp: true };
export type Script = (request: ModelRequest) => ModelAnswer | Promise<ModelAnswer>;

const KEY = 'sk-the-real-model-key';

const imagesIn = ({ messages }): Buffer[] =>
  messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap(({ image_url }) => (image_url ? [Buffer.from(image_url.url.split(',')[1], 'base64')] : []));

function respond(response: ServerResponse, answer: ModelAnswer) {
  if ('hangUp' in answer) response.destroy();
  else if ('status' in answer) {
    response.writeHead(answer.status, { 'content-type': 'application/json', 'retry-after': '0' });
    response.end(JSON.stringify({ error: { message: answer.message ?? 'The model says no.' } }));
  } else if ('partial' in answer) {
    const choices = [{ index: 0, delta: { role: 'assistant', content: answer.partial }, finish_reason: null }];
    const chunk = { id: 'partial', object: 'chat.completion.chunk', created: 0, model: 'scripted', choices };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${JSON.stringify(chunk)}\n\n`);
  } else if ('calls' in answer) streamCalls(response, answer.calls);
  else streamCompletion(response, answer);
}

/** Several calls in one step. An input that is a string goes to a free-form tool, such as `apply_patch`. */
function streamCalls(response: ServerResponse, calls: { tool: string; input: unknown }[]) {
  const tool_calls = calls.map(({ tool: name, input }, index) => ({
    index,
    id: `call_${crypto.randomUUID()}`,
    ...(typeof input === 'string'
      ? { type: 'custom', custom: { name, input } }
      : { type: 'function', function: { name, arguments: JSON.stringify(input) } }),
  }));
  const choices = [{ index: 0, delta: { role: 'assistant', tool_calls }, finish_reason: 'tool_calls' }];
  const chunk = { id: 'calls', object: 'chat.completion.chunk', created: 0, model: 'scripted', choices };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}

/** A local OpenAI-compatible server. Give `env` to the product; assign `script` to change the answers. */
export async function startModel(script: Script = playScript) {
  const server = createServer(async (request, response) => {
    const closed = new Promise((resolve) => response.once('close', resolve));
    try {
      if (request.url !== '/v1/chat/completions') return respond(response, { status: 404 });
      if (request.headers.authorization !== `Bearer ${KEY}`) return respond(response, { status: 401 });
      const body = (await json(request)) as { model: string; messages: unknown[]; tools?: unknown };
      const images = imagesIn(body);
      const asked = {
        ...CompletionRequest.parse(body),
        images,
        toolText: JSON.stringify(body.tools),
        model: body.model,
        headers: request.headers,
        closed,
      };
      model.requests.push(asked);
      respond(response, await model.script(asked));
    } catch (error) {
      respond(response, { status: 400, message: `The test's script failed: ${error}` });
    }
  });
  // An idle connection must not time out just as it is used again.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model = {
    url,
    key: KEY,
    env: { ADJUTANT_MODEL_URL: url, ADJUTANT_MODEL_KEY: KEY, ADJUTANT_MODEL: 'scripted' },
    requests: [] as ModelRequest[],
    script,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return model;
}
