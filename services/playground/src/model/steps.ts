import type { Completion } from './completions.js';

export const say = (text: string): Completion => ({ text });
export const call = (tool: string, input: object = {}): Completion => ({ tool, input });
// In a subshell, because the runtime keeps one shell for the whole session.
export const shell = (description: string, command: string, options: object = {}): Completion =>
  call('bash', { description, command: `(\n${command}\n)`, ...options });

export const exitedCleanly = (output = ''): boolean => /exit code 0\b/.test(output);
