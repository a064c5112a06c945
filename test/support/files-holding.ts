import { spawnSync } from 'node:child_process';

/** The files below a folder that hold any of these one-line texts. */
export function filesHolding(folder: string, texts: string[]) {
  const options = { input: texts.join('\n'), encoding: 'utf8' } as const;
  const { stdout, error } = spawnSync('grep', ['-rlsF', '--devices=skip', '-f', '-', folder], options);
  if (error) throw error;
  return stdout.split('\n').filter(Boolean);
}
