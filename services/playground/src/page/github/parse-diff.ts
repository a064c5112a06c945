export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  before?: number;
  after?: number;
}

export interface FileDiff {
  path: string;
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const WORTH_SHOWING = /^(Binary files|rename from|new mode|deleted file)/;

function parseFile(text: string): FileDiff {
  const [names = '', ...rest] = text.replace(/\n$/, '').split('\n');
  const lines: DiffLine[] = [];
  let next: { before: number; after: number } | undefined;
  for (const line of rest) {
    const hunk = HUNK.exec(line);
    if (hunk) next = { before: Number(hunk[1]), after: Number(hunk[2]) };
    if (hunk || line.startsWith('\\') || WORTH_SHOWING.test(line)) lines.push({ kind: 'note', text: line });
    else if (!next) continue;
    else if (line.startsWith('+')) lines.push({ kind: 'added', text: line, after: next.after++ });
    else if (line.startsWith('-')) lines.push({ kind: 'removed', text: line, before: next.before++ });
    else lines.push({ kind: 'same', text: line, before: next.before++, after: next.after++ });
  }
  return { path: /.* "?b\/(.*?)"?$/.exec(names)?.[1] ?? names, lines };
}

export const parseDiff = (diff: string): FileDiff[] => `\n${diff}`.split('\ndiff --git ').slice(1).map(parseFile);
