import { MAX_FILE_BYTES, TOO_LARGE } from '#contracts';
import { fileProblem, isFileHost, unlessBusy } from './file-host.js';

const MAX_REDIRECTS = 3;

export const ADD_READ_SCOPE = 'Ask whoever runs Adjutant to add the files:read scope to the Slack app and reinstall it';
const SIGN_IN = `Slack gave me its sign-in page instead. ${ADD_READ_SCOPE}`;

interface Access {
  apiUrl: string;
  botToken: string;
  signal: AbortSignal;
}

/** Redirects are followed by hand, so that the token goes to no other host. */
async function open(address: string, { apiUrl, botToken, signal }: Access): Promise<Response> {
  if (!isFileHost(address, apiUrl)) throw fileProblem('it is kept outside Slack');
  for (let url = address, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = { authorization: `Bearer ${botToken}` };
    const response = await unlessBusy(await fetch(url, { headers, redirect: 'manual', signal }));
    if (response.status === 200) return response;
    await response.body?.cancel();
    const location = response.headers.get('location');
    if (!location) throw fileProblem(whyRefused(response.status));
    const next = new URL(location, url);
    if (next.searchParams.has('redir')) throw fileProblem(SIGN_IN);
    if (!isFileHost(next.href, apiUrl)) throw fileProblem('Slack sent me to another site for it, where I do not go');
    url = next.href;
  }
  throw fileProblem('Slack kept redirecting me');
}

function whyRefused(status: number): string {
  if (status === 404 || status === 410) return 'it has been deleted';
  return `Slack refused the download (${status})${status === 401 || status === 403 ? `. ${ADD_READ_SCOPE}` : ''}`;
}

async function bodyOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw fileProblem(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Slack sends its sign-in page with status 200. A real HTML file comes as a download, or has the stated size. */
const isSignInPage = ({ headers }: Response, bytes: Buffer, size?: number): boolean =>
  /^text\/html/i.test(headers.get('content-type') ?? '') &&
  !/^attachment/i.test(headers.get('content-disposition') ?? '') &&
  bytes.length !== size;

/** One attempt. A refusal says why no other would work. */
export async function download({ url, size }: { url: string; size?: number }, access: Access): Promise<Buffer> {
  const response = await open(url, access);
  const bytes = await bodyOf(response);
  if (isSignInPage(response, bytes, size)) throw fileProblem(SIGN_IN);
  return bytes;
}
