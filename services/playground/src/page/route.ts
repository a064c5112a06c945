export type Route =
  | { page: 'chat'; channel?: string; thread?: string }
  | { page: 'home' }
  | { page: 'repo'; repo: string }
  | { page: 'pull' | 'issue'; repo: string; number: number };

export const chatLink = (channel: string, thread?: string): string => `#/slack/${channel}${thread ? `/${thread}` : ''}`;

export function parseRoute(hash: string): Route {
  if (hash === '#/home') return { page: 'home' };
  const [, repo, kind, number] = /^#\/github\/([\w-]+\/[\w.-]+)(?:\/(pull|issues)\/(\d+))?/.exec(hash) ?? [];
  if (repo && kind) return { page: kind === 'pull' ? 'pull' : 'issue', repo, number: Number(number) };
  if (repo) return { page: 'repo', repo };
  const [, channel, thread] = /^#\/slack\/([\w-]+)(?:\/([\d.]+))?/.exec(hash) ?? [];
  return { page: 'chat', channel, thread };
}

/** Where a link in a message may lead: a route of this page, another site, or nowhere. */
export function destinationOf(link: string): string | undefined {
  if (!URL.canParse(link)) return undefined;
  const { protocol, hostname, pathname, hash, href } = new URL(link);
  if (!['http:', 'https:', 'mailto:'].includes(protocol)) return undefined;
  // Any port, since a link outlives a restart on another.
  if (hostname !== '127.0.0.1') return href;
  // A page of its own, in a new tab, so that the code stays in sight.
  if (pathname === '/github/login/device') return pathname;
  if (pathname.startsWith('/github/')) return `#${pathname}`;
  return pathname === '/' && hash.startsWith('#/') ? hash : href;
}
