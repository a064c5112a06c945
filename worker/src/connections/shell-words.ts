const SEPARATOR = /^(?:&&|\|\||[|;\n])/;
const REDIRECTION = /^(?:[12]?>&[12](?![^\s;|&])|[12]?>>?[ \t]*|<[ \t]*)/;
const SPACE = /^(?:[ \t]|\\\n)+/;
/** Nothing that the shell would expand: no `$`, backtick, glob, brace, tilde, bracket or comment. */
const PIECE = /^(?:([\p{L}\p{N}_@%+=:,./-]+)|'([^']*)'|"((?:[^"\\$`]|\\[^])*)"|\\([^]))/u;

/** Inside double quotes, a backslash counts only before these. */
const unescaped = (text: string): string =>
  text.replace(/\\([^])/g, (whole, next: string) => (next === '\n' ? '' : '"\\$`'.includes(next) ? next : whole));

function wordAt(text: string): { word: string; rest: string } | undefined {
  let [word, rest] = ['', text];
  for (let piece = PIECE.exec(rest); piece; piece = PIECE.exec(rest)) {
    const [whole, bare, single, double, escaped] = piece;
    word += bare ?? single ?? (double === undefined ? (escaped === '\n' ? '' : escaped) : unescaped(double));
    rest = rest.slice(whole.length);
  }
  return rest === text ? undefined : { word, rest };
}

/** The words of each command in a line of shell. Nothing, if only running it could tell what they are. */
export function commandsIn(text: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (let rest = text.replace(SPACE, ''); rest; rest = rest.replace(SPACE, '')) {
    const [separator] = SEPARATOR.exec(rest) ?? [];
    const [redirection = ''] = REDIRECTION.exec(rest) ?? [];
    rest = rest.slice((separator ?? redirection).length);
    if (separator) commands.push([]);
    if (separator || redirection.includes('&')) continue;
    const next = wordAt(rest);
    if (!next) return undefined;
    if (!redirection) commands.at(-1)?.push(next.word);
    rest = next.rest;
  }
  return commands.filter((words) => words.length);
}
