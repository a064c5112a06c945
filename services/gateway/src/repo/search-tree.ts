import type { Readable } from 'node:stream';
import { fenceUntrusted, Refusal } from '#contracts';
import { clip } from '#platform';
import { startGit } from '../git/run-git.js';
import { MAX_ANSWER_CHARS } from './read-path.js';
import { quoted, type Tree } from './tree.js';

export const MAX_MATCHES = 200;
const MAX_TEXT_CHARS = 300;
const MAX_ROW_CHARS = 5000;
/** A short pattern can take hours to match, or gigabytes to compile. */
const LIMITS = { seconds: 10, mebibytes: 512 };

export interface Search {
  pattern: string;
  path: string;
  ignoreCase?: boolean;
}

/** Each line's start, since a minified file's one line may be of any length. */
async function* rowsOf(output: Readable): AsyncGenerator<string> {
  let begun = '';
  for await (const chunk of output.setEncoding('utf8') as AsyncIterable<string>) {
    const rows = (begun + chunk).split('\n').map((row) => row.slice(0, MAX_ROW_CHARS));
    begun = rows.pop() ?? '';
    yield* rows;
  }
}

export async function searchTree(tree: Tree, { pattern, path, ignoreCase }: Search, limits = LIMITS): Promise<string> {
  const within = await tree.find(path);
  if (within.kind === 'submodule') throw new Refusal('submodule', `${quoted(path)} is a submodule: another repo.`);
  const flags = ['-E', '-I', '-n', '-z', '--threads=1', ...(ignoreCase ? ['-i'] : [])];
  const paths = within.path ? [`:(literal)${within.path}`] : [];
  const { child, ended } = startGit(tree.dir, ['grep', ...flags, '-e', pattern, tree.sha, '--', ...paths], { limits });
  const over = ended.catch(() => undefined);

  const matches: string[] = [];
  let [room, isCut] = [MAX_ANSWER_CHARS, false];
  for await (const row of rowsOf(child.stdout)) {
    const [file = '', line, text = ''] = row.replace(`${tree.sha}:`, '').split('\0');
    if (!line) continue;
    const match = `${file}:${line}:${clip(text.trimEnd(), MAX_TEXT_CHARS)}`;
    isCut = matches.length === MAX_MATCHES || (room -= match.length) < 0;
    if (isCut) break;
    matches.push(match);
  }
  if (isCut) child.kill();
  const result = await over;

  const found = fenceUntrusted('a search of the repo', matches.join('\n'));
  if (isCut) return `${found}\nThose are the first ${matches.length} matches. Narrow the pattern or the path.`;
  if (!result || /memory/i.test(result.stderr)) {
    throw new Refusal('too-slow', 'The search took too much time or memory. Simplify the pattern, or give a path.');
  }
  if (result.stderr.includes('-e option')) {
    throw new Refusal('bad-pattern', `The pattern is not valid:${result.stderr.split(':').at(-1)}.`);
  }
  if (result.status > 1) throw new Error(`git grep failed: ${clip(result.stderr, 1000)}`);
  return matches.length ? found : 'Nothing matches.';
}
