import { get, type IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Refusal } from '#contracts';
import { clip, messageOf } from '#platform';
import type { OutboundProxy } from '../door/outbound/outbound-proxy.js';

export const MAX_BYTES = 5_000_000;
export const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

const DECOMPRESSORS = new Map<string | undefined, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
  'accept-encoding': 'gzip, br',
  'user-agent': 'Mozilla/5.0 (compatible; Adjutant)',
};

export interface Download {
  /** After redirects. */
  url: string;
  status: number;
  contentType?: string;
  bytes: Buffer;
  /** There was more than `MAX_BYTES`. */
  cut: boolean;
}

function webAddress(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error(
      base ? 'It redirects to something that is no web address.' : 'Give a whole http:// or https:// address.',
    );
  }
  return url;
}

async function request(url: URL, guard: OutboundProxy, signal: AbortSignal): Promise<IncomingMessage> {
  const { socket, path, headers } = await guard.routeTo(url, signal);
  const auth = url.username ? unescape(`${url.username}:${url.password}`) : undefined;
  return new Promise((resolve, reject) => {
    get({ createConnection: () => socket, path, headers: { ...HEADERS, ...headers }, auth, signal }, resolve)
      .on('error', reject)
      .on('close', () => reject(new Error('The server hung up.')));
  });
}

/** The limit counts bytes once they are unpacked. */
async function bodyOf(answer: IncomingMessage): Promise<Pick<Download, 'bytes' | 'cut'>> {
  const unpack = DECOMPRESSORS.get(answer.headers['content-encoding']?.toLowerCase());
  // A failure anywhere in the pipeline reaches the loop below.
  const body: Readable = unpack ? pipeline(answer, unpack(), () => undefined) : answer;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MAX_BYTES)), cut: size > MAX_BYTES };
}

/** A GET that passes the outbound proxy's guard, as does each redirect. Any failure is a refusal that names it. */
export async function download(address: string, guard: OutboundProxy, signal: AbortSignal): Promise<Download> {
  try {
    let url = webAddress(address);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await request(url, guard, signal);
      const { statusCode: status = 0, headers } = answer;
      if (!REDIRECTS.includes(status) || !headers.location) {
        return { url: url.href, status, contentType: headers['content-type'], ...(await bodyOf(answer)) };
      }
      answer.destroy();
      url = webAddress(headers.location, url);
    }
    throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    const reason = signal.aborted ? 'It took too long.' : messageOf(error) || 'The server does not answer.';
    throw new Refusal('not-fetched', `The page could not be fetched. ${clip(reason, 300)}`);
  }
}
