import { z } from 'zod';

const Name = z.string().regex(/^[\w-]{1,40}$/);

/** A connection's command-line tool, for one turn. `secrets` are the values in `env` that must never be shown. */
export const Cli = z.object({
  name: Name,
  title: z.string(),
  command: Name,
  skill: z.string(),
  install: z.string(),
  login: z.string().optional(),
  readOnly: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  secrets: z.array(z.string()),
});
export type Cli = z.infer<typeof Cli>;

/** Answered with a `ToolResult`. A tool starts only once its `begin` has been answered with `ok`. */
export const CliReport = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('begin'),
    runId: z.uuid(),
    name: Name,
    subcommands: z.array(z.string().max(100)).max(12),
    reads: z.boolean(),
    /** A card showed it. */
    approved: z.boolean(),
  }),
  z.object({ type: z.literal('end'), runId: z.uuid(), exitCode: z.number().int().min(0).max(255) }),
]);
export type CliReport = z.infer<typeof CliReport>;

/** Opens an entry that may follow any subcommands, and must end the line. */
const ANY = '...';
const SUBCOMMAND = /^[a-z][\w:-]*$/;

function matches(entry: string[], args: string[]): boolean {
  if (entry[0] !== ANY) return entry.every((word, place) => args[place] === word);
  const from = args.length - entry.length + 1;
  return (
    from >= 0 && args.every((arg, place) => (place < from ? SUBCOMMAND.test(arg) : arg === entry[place - from + 1]))
  );
}

export const onlyReads = (readOnly: string[], args: string[]): boolean =>
  readOnly.some((entry) => matches(entry.split(' '), args));

/** How a run is logged. A word that the list does not have in that place may be an argument, so it is left out. */
export function subcommandsOf(readOnly: string[], args: string[]): string[] {
  const shared = readOnly.map((entry) => {
    const words = entry.split(' ');
    const differs = words.findIndex((word, place) => word === ANY || word !== args[place]);
    return differs < 0 ? words.length : differs;
  });
  return args.slice(0, Math.max(0, ...shared));
}
