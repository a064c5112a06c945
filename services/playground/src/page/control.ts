import { toast } from './toast.js';

export async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(`/control${path}`, init).catch(() => {
    throw new Error('The playground is not answering. Is it still running?');
  });
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body as T;
}

/** Posts to a control route. A failure is shown to the person, and gives undefined. */
export async function act<T = object>(path: string, body: object): Promise<T | undefined> {
  try {
    const headers = { 'content-type': 'application/json' };
    return await request<T>(path, { method: 'POST', headers, body: JSON.stringify(body) });
  } catch (error) {
    toast((error as Error).message);
    return undefined;
  }
}
