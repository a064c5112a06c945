import type { IncomingHttpHeaders } from 'node:http';

/** A page reached under another name may be another site's, which has pointed that name here. */
export function isOwnHost(publicUrl: string, { host = '' }: IncomingHttpHeaders): boolean {
  const own = new URL(publicUrl);
  return [own.host, `${own.hostname}:${own.port || (own.protocol === 'https:' ? 443 : 80)}`].includes(
    host.toLowerCase(),
  );
}

/** For sockets and posts, to which a browser adds the cookie whichever page asks. */
export const isFromOwnPage = (publicUrl: string, headers: IncomingHttpHeaders): boolean =>
  isOwnHost(publicUrl, headers) && headers.origin === publicUrl;
