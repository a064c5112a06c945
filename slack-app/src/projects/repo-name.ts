import { Refusal, Repo } from '#contracts';

const PUBLIC_HOST = 'github.com';
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

const CLONE_COMMAND = /^(?:git clone|gh repo clone)\s+/i;
const LABELLED_LINK = /^.*\((https?:\/\/\S+)\)$/s;
const WITH_SCHEME = /^[a-z+]+:\/\/(?:[^@/]+@)?([^/:]+)(?::\d+)?\/?(.*)$/i;
/** As in git@github.com:owner/repo. No owner has a dot, so what has one is a host. */
const WITHOUT_SCHEME = /^(?:[^@/]+@)?([\w-]+(?:\.[\w-]+)+)[:/](.*)$/;
const OPENERS = '<("\'“‘`*';
const CLOSERS = '>)"\'”’`*.,;!';

function unwrapped(text: string): string {
  let [from, to] = [0, text.length];
  while (from < to && OPENERS.includes(text.charAt(from))) from++;
  while (to > from && CLOSERS.includes(text.charAt(to - 1))) to--;
  return text.slice(from, to);
}

/** The playground stands in for github.com. An Enterprise host does not: the same name there is another repo. */
function hostsOf(githubUrl: string | undefined): string[] {
  const own = githubUrl ? new URL(githubUrl).hostname : PUBLIC_HOST;
  return LOOPBACK.includes(own) ? [PUBLIC_HOST, ...LOOPBACK] : [own];
}

/** `owner/repo`, from that or any address of the repo, in plain text. The case is as typed. */
export function repoIn(typed: string, githubUrl?: string): string {
  const visible = typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
  const text = unwrapped(visible.replace(LABELLED_LINK, '$1')).replace(CLONE_COMMAND, '');
  const [, host, path = text] = WITH_SCHEME.exec(text) ?? WITHOUT_SCHEME.exec(text) ?? [];
  const hosts = hostsOf(githubUrl);
  if (host && !hosts.includes(host.toLowerCase().replace(/^(www|ssh)\./, ''))) {
    throw new Refusal('bad-repo', `That address is not on ${hosts[0]}, where I look for repos.`);
  }
  const [owner = '', name = '', ...below] = (path.split(/[?#]/)[0] ?? '').split('/').filter(Boolean);
  const repo = `${owner.trim().replace(/^@/, '')}/${name.trim().replace(/\.git$/i, '')}`;
  if ((host || !below.length) && Repo.safeParse(repo).success) return repo;
  throw new Refusal('bad-repo', 'That is not a repo. Give one as owner/repo, or paste its address on GitHub.');
}
