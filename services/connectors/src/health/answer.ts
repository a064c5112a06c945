import { NotReached } from '#platform';

const MAX_BYTES = 64 * 1024;

export interface Answered {
  status: number;
  ms: number;
  body: string;
  /** There was more than is read. */
  cut: boolean;
}

/** Only the kind of a failure is kept, since an error's words may quote a header or the server. */
export interface Unanswered {
  failure: NotReached['reason'] | 'late' | 'broken' | 'unsendable';
}

export type Answer = Answered | Unanswered;

export interface Question {
  url: string;
  headers?: Record<string, string>;
  /** It is posted. */
  form?: Record<string, string>;
}

async function startOf({ body }: Response): Promise<Pick<Answered, 'body' | 'cut'>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_BYTES) break;
  }
  return { body: new TextDecoder().decode(Buffer.concat(chunks, Math.min(size, MAX_BYTES))), cut: size > MAX_BYTES };
}

function requestOf({ url, headers, form }: Question): Request | undefined {
  try {
    const posted = form && { method: 'POST', body: new URLSearchParams(form) };
    return new Request(url, { headers: { accept: 'application/json, */*;q=0.5', ...headers }, ...posted });
  } catch {
    return undefined;
  }
}

/** The deadline covers the body too. */
export async function answerTo(question: Question, send: typeof fetch, deadlineMs: number): Promise<Answer> {
  const request = requestOf(question);
  if (!request) return { failure: 'unsendable' };
  const late = new AbortController();
  const deadline = setTimeout(() => late.abort(), deadlineMs);
  const began = performance.now();
  try {
    const response = await send(request, { signal: late.signal });
    const start = await startOf(response);
    return { status: response.status, ms: Math.ceil(performance.now() - began), ...start };
  } catch (error) {
    if (late.signal.aborted) return { failure: 'late' };
    return { failure: error instanceof NotReached ? error.reason : 'broken' };
  } finally {
    clearTimeout(deadline);
  }
}

export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
