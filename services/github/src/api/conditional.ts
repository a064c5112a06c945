import { LRUCache } from 'lru-cache';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

const CACHE_CHARACTERS = 32_000_000;

interface Kept {
  etag: string;
  headers: [string, string][];
  body: string;
}

/**
 * Makes every read conditional, since a 304 costs none of the hourly quota, and answers a 304 with the body it stands
 * for. GitHub still judges each request's token, so a kept body reaches nobody who may not read it.
 */
export function conditional(send: Fetch): Fetch {
  const cache = new LRUCache<string, Kept>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ body }) => body.length + 2000,
  });
  return async (url, init) => {
    if (init.method !== 'GET') return send(url, init);
    const headers = new Headers(init.headers);
    const key = `${headers.get('accept')} ${url}`;
    const kept = cache.get(key);
    if (kept) headers.set('if-none-match', kept.etag);
    const response = await send(url, { ...init, headers: Object.fromEntries(headers) });
    if (kept && response.status === 304) return new Response(kept.body, { headers: kept.headers });
    const etag = response.headers.get('etag');
    if (response.status !== 200 || !etag || !response.headers.get('content-type')?.includes('json')) return response;
    const fresh = { etag, headers: [...response.headers], body: await response.text() };
    cache.set(key, fresh);
    return new Response(fresh.body, { headers: fresh.headers });
  };
}
