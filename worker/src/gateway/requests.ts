import { request, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = 200;

export interface Caller {
  socketPath: string;
  key: string;
  signal: AbortSignal;
}

interface Answer {
  ok: boolean;
  body: Buffer;
}

/** For a request that is safe to repeat: it is sent until the gateway answers, or gives nothing once the turn is over. */
export async function askGateway(path: string, caller: Caller, json?: object): Promise<Answer | undefined> {
  const body = json && JSON.stringify(json);
  while (!caller.signal.aborted) {
    const answer = await attempt(path, caller, body).catch(() => undefined);
    if (answer) return answer;
    await delay(RETRY_MS);
  }
  return undefined;
}

async function attempt(path: string, { socketPath, key, signal }: Caller, json?: string): Promise<Answer | undefined> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ socketPath, path, method: json ? 'POST' : 'GET', headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(json),
  );
  const [status, body] = [response.statusCode ?? 500, await buffer(response)];
  return status < 500 ? { ok: status === 200, body } : undefined;
}
