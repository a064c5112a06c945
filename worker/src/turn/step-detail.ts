/** The arguments that say most about a call, best first. */
const TELLING = ['command', 'path', 'pattern', 'url', 'query', 'title', 'description'];

export function detailOf(input: unknown): string {
  const fields: Record<string, unknown> = typeof input === 'object' ? { ...input } : {};
  return TELLING.map((name) => fields[name]).find((value) => typeof value === 'string') ?? '';
}
