/** Starts each line in which a set-up step names something that the clone lacks. */
export const LEFT_OUT = 'Left out: ';

const MAX_LINES = 20;
const MAX_LINE = 400;

export function leftOutIn(output: string): string[] {
  const lines = output.split('\n').filter((line) => line.startsWith(LEFT_OUT));
  const more = lines.length > MAX_LINES ? [`${LEFT_OUT}${lines.length - MAX_LINES} more.`] : [];
  return [...lines.slice(0, MAX_LINES).map((line) => line.slice(0, MAX_LINE)), ...more];
}
