import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type Server } from 'node:http';
import { buffer, json } from 'node:stream/consumers';
import { reasonOf } from './text.js';

/** Answers the commands that the worker puts on an agent's PATH. `gone`: the command has stopped waiting. */
export async function serveCommands(
  socket: string,
  answer: (body: unknown, gone: AbortSignal) => Promise<Buffer | string>,
): Promise<Server> {
  const server = createServer((incoming, response) => {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    json(incoming)
      .then((body) => answer(body, gone.signal))
      .then(
        (given) => response.end(given),
        (error: unknown) => response.writeHead(503).end(reasonOf(error)),
      );
  });
  await once(server.listen(socket), 'listening');
  return server;
}

export async function askWorker(socketPath: string, body: object): Promise<Buffer> {
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ socketPath, method: 'POST', agent: false }, resolve).on('error', reject).end(JSON.stringify(body)),
  );
  const answer = await buffer(response);
  if (response.statusCode !== 200) throw new Error(answer.toString());
  return answer;
}
