import { z } from 'zod';

export interface NatsAddress {
  hosts: string[];
  tls: boolean;
  /** A token, when there is no password. */
  user: string;
  password: string;
}

// A password may hold a comma, so only one that begins another URL separates.
const urlsIn = (list: string): string[] => list.split(/\s*,\s*(?=\w+:\/\/)/);

const isServer = (url: string): boolean =>
  URL.canParse(url) && /^(nats|tls):$/.test(new URL(url).protocol) && /^[^,]+$/.test(new URL(url).host);

function problemWith(list: string): string | undefined {
  if (!urlsIn(list).every(isServer)) {
    return 'must be a URL like nats://user:password@host:4222, or several with commas between them';
  }
  const urls = urlsIn(list).map((url) => new URL(url));
  if (new Set(urls.map(({ protocol }) => protocol)).size > 1) return 'must not mix nats:// and tls://';
  const logins = urls.filter(({ username }) => username).map(({ username, password }) => `${username}:${password}`);
  return new Set(logins).size > 1 ? 'must name one user and password for all its servers' : undefined;
}

export const natsUrls = z.string().superRefine((list, context) => {
  const problem = problemWith(list);
  if (problem) context.addIssue(problem);
});

export function natsAddressOf(list: string): NatsAddress {
  const urls = urlsIn(list).map((url) => new URL(url));
  const { username = '', password = '' } = urls.find((url) => url.username) ?? {};
  return {
    hosts: urls.map(({ host }) => host),
    tls: urls.some(({ protocol }) => protocol === 'tls:'),
    user: decodeURIComponent(username),
    password: decodeURIComponent(password),
  };
}
