import { z } from 'zod';

const PINO_WARN = 40;

const entry = z.object({
  level: z.number().min(PINO_WARN),
  name: z.string().optional(),
  msg: z.string().optional(),
  err: z.object({ message: z.string() }).optional().catch(undefined),
});

/** What the terminal shows of a line in a child's log: nothing, unless it is a warning or worse. */
export function warningIn(line: string): string | undefined {
  if (!line.startsWith('{')) return /(?:\[ERR\]|\bPANIC:) +(.+)/.exec(line)?.[1];
  try {
    const { name, msg, err } = entry.parse(JSON.parse(line));
    return [...new Set([name, msg, err?.message])].filter(Boolean).join(': ');
  } catch {
    return undefined;
  }
}
