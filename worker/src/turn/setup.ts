import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tail } from '../text.js';
import { atMost } from '../wait.js';

const KEPT_OUTPUT = 16_000;
const DRAIN_MS = 200;

export interface StepOptions {
  cwd: string;
  env: Record<string, string>;
  limitSeconds: number;
  signal: AbortSignal;
  /** Given the end of all its output so far. */
  onOutput?: (output: string) => void;
}

/** Runs one set-up command. `problem` completes the sentence "The step …", and is absent when it worked. */
export async function runStep(
  command: string,
  { cwd, env, limitSeconds, signal, onOutput }: StepOptions,
): Promise<{ output: string; problem?: string }> {
  const child = spawn('sh', ['-c', command], { cwd, env, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = tail(output + text, KEPT_OUTPUT);
      onOutput?.(output);
    });
  }
  const drained = new Promise((resolve) => child.once('close', resolve));
  const exit = await atMost(limitSeconds * 1000, once(child, 'exit') as Promise<[number | null, string | null]>);
  if (!exit) {
    child.kill('SIGKILL');
    return { output, problem: `did not finish within ${limitSeconds} seconds` };
  }
  // A server that the step left running keeps the pipes open.
  await atMost(DRAIN_MS, drained);
  const [code, killedBy] = exit;
  if (code === 0) return { output };
  return { output, problem: killedBy ? `was killed by ${killedBy}` : `failed with exit code ${code}` };
}
