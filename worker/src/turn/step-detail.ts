import { COMPUTER_TOOL, ComputerInput } from '#worker-protocol';

/** The arguments that say most about a call, best first. */
const TELLING = ['command', 'path', 'pattern', 'url', 'query', 'title', 'description'];

const actionsIn = (input: unknown): string =>
  ComputerInput.safeParse(input)
    .data?.actions.map(({ action }) => action)
    .join(', ') ?? '';

/** What the transcript calls a call. */
export function titleOf(tool: string, input: unknown): string {
  const actions = tool === COMPUTER_TOOL && actionsIn(input);
  return actions ? `${tool}: ${actions}` : tool;
}

export function detailOf(input: unknown): string {
  const fields: Record<string, unknown> = typeof input === 'object' ? { ...input } : {};
  return TELLING.map((name) => fields[name]).find((value) => typeof value === 'string') ?? actionsIn(input);
}
