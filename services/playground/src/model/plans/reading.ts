import { z } from 'zod';

/** The entries under one heading of what read_plan gave. One that the end of a page cut short is left out. */
export function entriesUnder<S extends z.ZodType>(heading: string, schema: S, result = ''): z.output<S>[] {
  const lines = new RegExp(`^${heading}:\\n((?:\\{.*\\n)*)`, 'm').exec(result)?.[1] ?? '';
  return lines.split('\n').flatMap((line) => {
    try {
      return [schema.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}

export const Note = z.object({ note: z.string(), step: z.string().optional() });
export type Note = z.infer<typeof Note>;
