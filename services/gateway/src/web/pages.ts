import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, type Turn } from '#contracts';
import { KeyedQueue } from '#platform';
import { OutboundProxy } from '../door/outbound/outbound-proxy.js';
import { download, type Download } from './download.js';

const DOWNLOAD_MS = 30_000;
const CONVERT_MS = 30_000;
const CONVERT_MEBIBYTES = 512;

const NOT_TEXT = 'That address holds a file that is not text. Download it with curl if you need it.';
const TOO_HARD = 'That page is too large or tangled to turn into text. Download it with curl if you need it.';

export type Page = Pick<Download, 'url' | 'status' | 'cut'> & { text: string };

/** In a thread of its own, since a hostile page can take a parser any amount of time and memory. */
async function textOf(page: Download): Promise<string> {
  const thread = new Worker(new URL('./readable-thread.js', import.meta.url), {
    workerData: page,
    resourceLimits: { maxOldGenerationSizeMb: CONVERT_MEBIBYTES },
  });
  const [{ text }] = (await once(thread, 'message', { signal: AbortSignal.timeout(CONVERT_MS) })
    .catch(() => Promise.reject(new Refusal('unreadable-page', TOO_HARD)))
    .finally(() => thread.on('error', () => undefined).terminate())) as [{ text?: string }];
  if (text === undefined) throw new Refusal('not-text', NOT_TEXT);
  return text;
}

@Injectable()
export class Pages {
  /** So that a page which is read in parts is one page. */
  private readonly recent = new LRUCache<string, Page>({
    maxSize: 20_000_000,
    sizeCalculation: ({ text }) => text.length + 1000,
    ttl: 10 * 60_000,
  });
  /** One page at a time for each person bounds what an agent can make the gateway hold. */
  private readonly fetches = new KeyedQueue();

  constructor(private readonly guard: OutboundProxy) {}

  async read({ id, requester }: Turn, address: string, { fresh }: { fresh: boolean }): Promise<Page> {
    const key = `${id} ${address}`;
    const page = (!fresh && this.recent.get(key)) || (await this.fetches.run(requester, () => this.fetch(address)));
    this.recent.set(key, page);
    return page;
  }

  private async fetch(address: string): Promise<Page> {
    const { url, status, cut, ...content } = await download(address, this.guard, AbortSignal.timeout(DOWNLOAD_MS));
    return { url, status, cut, text: await textOf({ url, status, cut, ...content }) };
  }
}
