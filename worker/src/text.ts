export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const warn = (line: string): void => void process.stderr.write(`${new Date().toISOString()} ${line}\n`);

/** Parts of at most `max` UTF-16 units, never cut inside a character. */
export function split(text: string, max: number): string[] {
  const parts: string[] = [];
  for (let at = 0; at < text.length;) {
    const part = text.slice(at, at + max);
    const whole = at + max < text.length ? part.replace(/[\uD800-\uDBFF]$/, '') : part;
    parts.push(whole);
    at += whole.length;
  }
  return parts;
}

export const head = (text: string, max: number): string =>
  text.length <= max ? text : `${split(text.slice(0, max), max - 1)[0]}…`;

export const tail = (text: string, max: number): string =>
  text.length <= max ? text : `…${text.slice(1 - max).replace(/^[\uDC00-\uDFFF]/, '')}`;
