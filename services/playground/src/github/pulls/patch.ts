const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Where a line is in a file's patch, and its hunk down to that line. Nothing if the patch does not show it. */
export function placeIn(
  patch: string,
  side: 'LEFT' | 'RIGHT',
  line: number,
): { position: number; hunk: string } | undefined {
  const rows = patch.split('\n');
  const shown = side === 'LEFT' ? /^[ -]/ : /^[ +]/;
  let [start, next] = [0, 0];
  for (const [position, row] of rows.entries()) {
    const header = HUNK.exec(row);
    if (header) [start, next] = [position, Number(header[side === 'LEFT' ? 1 : 3])];
    else if (shown.test(row) && next++ === line) return { position, hunk: rows.slice(start, position + 1).join('\n') };
  }
  return undefined;
}

/** A line's number after a patch that has no context. Nothing if the patch changed the line. */
export function lineAfter(patch: string, line: number): number | undefined {
  let moved = line;
  for (const row of patch.split('\n')) {
    const [, from, removed = 1, , added = 1] = HUNK.exec(row) ?? [];
    if (from === undefined) continue;
    // A hunk that removes nothing names the line before it.
    const first = Number(from) + (Number(removed) === 0 ? 1 : 0);
    if (line < first) break;
    if (line < first + Number(removed)) return undefined;
    moved += Number(added) - Number(removed);
  }
  return moved;
}
