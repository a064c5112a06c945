import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { ROUTES, ToolResult, type ToolCall } from '#worker-protocol';

const RETRY_MS = 200;

interface Caller {
  socketPath: string;
  key: string;
  signal: AbortSignal;
}

/** A call is safe to repeat, so it is sent until the gateway answers or the turn is over. */
export async function forwardCall(call: ToolCall, caller: Caller): Promise<ToolResult> {
  while (!caller.signal.aborted) {
    const answer = await post(call, caller).catch(() => undefined);
    if (answer?.status === 200) return ToolResult.parse(JSON.parse(answer.body));
    if (answer && answer.status < 500) return { ok: false, text: answer.body };
    await delay(RETRY_MS);
  }
  return { ok: false, text: 'The turn ended before this call was answered.' };
}

async function post(call: ToolCall, { socketPath, key, signal }: Caller): Promise<{ status: number; body: string }> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ socketPath, path: ROUTES.tools, method: 'POST', headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(JSON.stringify(call)),
  );
  return { status: response.statusCode ?? 500, body: await text(response) };
}
