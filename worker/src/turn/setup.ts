import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Masker } from '../secrets/masker.js';
import { tail } from '../text.js';
import { atMost } from '../wait.js';

const KEPT_OUTPUT = 16_000;
const DRAIN_MS = 200;

export interface StepOptions {
  cwd: string;
  env: Record<string, string>;
  limitSeconds: number;
  signal: AbortSignal;
  masker?: Masker;
  /** Given the end of all its output so far. */
  onOutput?: (output: string) => void;
}

/** Runs one set-up command. `problem` completes the sentence "The step …", and is absent when it worked. */
export async function runStep(
  command: string,
  { cwd, env, limitSeconds, signal, masker = new Masker(), onOutput }: StepOptions,
): Promise<{ output: string; problem?: string }> {
  const child = spawn('sh', ['-c', command], { cwd, env, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  const add = (text: string): void => {
    output = tail(output + text, KEPT_OUTPUT);
    onOutput?.(output);
  };
  // Each pipe is masked by itself, before the two are mixed and cut.
  const masked = [child.stdout, child.stderr].map((pipe) => {
    const stream = masker.stream();
    pipe.setEncoding('utf8').on('data', (text: string) => add(stream.push(text)));
    return stream;
  });
  const drained = new Promise((resolve) => child.once('close', resolve));
  const exit = await atMost(limitSeconds * 1000, once(child, 'exit') as Promise<[number | null, string | null]>);
  // A server that the step left running keeps the pipes open.
  if (exit) await atMost(DRAIN_MS, drained);
  else child.kill('SIGKILL');
  for (const stream of masked) add(stream.end());
  if (!exit) return { output, problem: `did not finish within ${limitSeconds} seconds` };
  const [code, killedBy] = exit;
  if (code === 0) return { output };
  return { output, problem: killedBy ? `was killed by ${killedBy}` : `failed with exit code ${code}` };
}
