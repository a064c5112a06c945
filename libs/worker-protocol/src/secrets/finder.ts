import { formsOf, type Secret } from './forms.js';

/** Every key has these lines, and so has code that reads keys. */
const PEM_ARMOUR = /^-----(BEGIN|END) [A-Z\d ]+-----$/;

/** Looks for secrets in bytes that come in pieces. */
export class SecretFinder {
  private readonly sought: { name: string; needles: Buffer[] }[];
  private readonly overlap: number;
  private readonly names = new Set<string>();
  private before = Buffer.alloc(0);

  constructor(secrets: Secret[]) {
    this.sought = secrets.map(({ name, value }) => {
      const forms = formsOf(value).filter((form) => !PEM_ARMOUR.test(form));
      return { name, needles: [...forms.map((form) => Buffer.from(form)), Buffer.from(value, 'utf16le')] };
    });
    this.overlap = Math.max(0, ...this.sought.map(({ needles }) => Math.max(...needles.map(({ length }) => length))));
  }

  get found(): string[] {
    return [...this.names].sort();
  }

  read(piece: Buffer): void {
    const bytes = Buffer.concat([this.before, piece]);
    for (const { name, needles } of this.sought) {
      if (!this.names.has(name) && needles.some((needle) => bytes.includes(needle))) this.names.add(name);
    }
    this.before = bytes.subarray(Math.max(0, bytes.length - this.overlap));
  }
}

export function secretsIn(texts: string[], secrets: Secret[]): string[] {
  const finder = new SecretFinder(secrets);
  finder.read(Buffer.from(texts.join('\n\n')));
  return finder.found;
}

export const holdsSecrets = (what: string, names: string[]): string =>
  `${what} holds the value of the secret${names.length > 1 ? 's' : ''} ${names.join(', ')}.`;

export const pullRequestHolds = (names: string[]): string =>
  `${holdsSecrets('The pull request', names)} Nothing was opened. Take that out, and ask again.`;
