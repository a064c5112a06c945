import { spawn, type SpawnOptions } from 'node:child_process';
import { createInterface } from 'node:readline';

export interface Invocation {
  command: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Arguments for setpriv, which has the kernel signal the program when this process dies, even of SIGKILL. */
export const endingWithUs = (command: string, args: string[], signal = 'SIGTERM'): string[] => [
  `--pdeathsig=${signal}`,
  '--',
  command,
  ...args,
];

/** Runs a program to its end and gives its output. A failure throws the line of its stderr that says most. */
export function run(
  command: string,
  args: string[],
  { onLine, ...options }: SpawnOptions & { onLine?: (line: string) => void } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn('setpriv', endingWithUs(command, args), { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const output: string[] = [];
    const errors: string[] = [];
    createInterface(child.stdout).on('line', (line) => {
      output.push(line);
      onLine?.(line);
    });
    createInterface(child.stderr).on('line', (line) => errors.push(line));
    child.on('error', reject);
    child.on('close', (code, signal) => {
      if (code === 0) resolve(output.join('\n'));
      else reject(new Error(causeIn(errors) ?? `${command} ended with ${signal ?? `code ${code}`}`));
    });
  });
}

/** Programs follow an error with hints and stack frames, so the last line is seldom the cause. */
export function causeIn(lines: string[]): string | undefined {
  const said = lines.map((line) => line.trim()).filter(Boolean);
  return said.findLast((line) => /^E: |\[FTL\]|FATAL|PANIC|^\w*Error\b|: error: /.test(line)) ?? said.at(-1);
}
