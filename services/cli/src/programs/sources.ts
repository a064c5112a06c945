export interface DebianRelease {
  codename: string;
  /** Testing and unstable have no number. */
  version?: number;
}

export function parseOsRelease(text: string): DebianRelease | undefined {
  const field = (name: string): string | undefined => new RegExp(`^${name}="?([^"\\n]*)`, 'm').exec(text)?.[1];
  const codename = field('VERSION_CODENAME');
  if (field('ID') !== 'debian' || !codename) return undefined;
  return { codename, version: Number(field('VERSION_ID')) || undefined };
}

/** The format in which apt is asked for the sources it knows. */
export const TARGET_FORMAT = '$(REPO_URI) $(RELEASE) $(COMPONENT)';

const SIGNED_BY_DEBIAN = '[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]';
const ALIASES = ['stable', 'oldstable', 'testing', 'unstable', 'sid'];

/**
 * The source lists worth trying, one for each mirror in apt's own set-up. Other vendors also name their suites
 * after Debian's, so a mirror that carries the updates suite too comes first; the signature settles it.
 */
export function sourceLists(targets: string, codename: string, otherSuite?: string): string[] {
  const sources = [...new Set(targets.split('\n'))]
    .map((line) => line.split(' '))
    .flatMap(([uri, suite, component]) => (uri && suite && component === 'main' ? [{ uri, suite }] : []));
  const updates = sources.filter(({ suite }) => [`${codename}-updates`, `${codename}-security`].includes(suite));
  const hasUpdates = (uri: string): number => Number(updates.some((source) => source.uri === uri));
  return sources
    .filter(({ uri, suite }) => suite === codename || (ALIASES.includes(suite) && /debian/.test(uri)))
    .sort((a, b) => hasUpdates(b.uri) - hasUpdates(a.uri))
    .map((mirror) => (otherSuite ? [{ ...mirror, suite: otherSuite }] : [mirror, ...updates]))
    .map((list) => list.map(({ uri, suite }) => `deb ${SIGNED_BY_DEBIAN} ${uri} ${suite} main\n`).join(''));
}
