import { createHash } from 'node:crypto';
import type { Call } from '#contracts';
import type { Permission } from '#worker-protocol';

/** A call that needs a person's yes. */
export interface Wish extends Pick<Call, 'what' | 'title' | 'digest' | 'connector' | 'taskId'> {
  detail: string;
  /** For the agent, which must make it again if its turn parks. */
  repeat: string;
}

const digestOf = (...parts: string[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

const inOrder = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

const spelt = (name: string, input: unknown): string =>
  `Tool: ${name}\nArguments: ${typeof input === 'string' ? input : JSON.stringify(input)}`;

// A title is kept in the log, so it holds none of the agent's words.
const OF_RUNTIME = {
  command: { what: 'command', title: 'In its own computer' },
  edit: { what: 'edit', title: 'In its own computer' },
  other: { what: 'tool', title: 'A tool of the Copilot runtime' },
} as const;

export function wishOfRuntime({ effect, detail, fingerprint = '', made }: Permission): Wish {
  const kind = effect === 'edit' ? 'edit' : effect === 'read' || effect === 'tool' ? 'other' : 'command';
  const repeat = made ? spelt(made.name, made.input) : detail;
  return { ...OF_RUNTIME[kind], detail, repeat, digest: digestOf('runtime', kind, detail, fingerprint) };
}

/** The order in which a model writes its arguments makes no difference. */
export function wishOfTool(name: string, input: unknown): Wish {
  const detail = JSON.stringify(input, inOrder, 2);
  return { what: 'tool', title: name, detail, repeat: spelt(name, input), digest: digestOf('gateway', name, detail) };
}
