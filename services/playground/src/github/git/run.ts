import { execFile } from 'node:child_process';

export interface GitOptions {
  env?: Record<string, string>;
  input?: Buffer | string;
}

/** Runs git with none of the user's configuration or variables. */
export function runGit(args: string[], { env, input }: GitOptions = {}): Promise<Buffer> {
  const isolated = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null', ...env };
  return new Promise((resolve, reject) => {
    const options = { env: isolated, encoding: 'buffer', maxBuffer: 2 ** 30, timeout: 120_000 } as const;
    const git = execFile('git', args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.toString().trim() || error.message));
      else resolve(stdout);
    });
    // Git may exit without reading its input; its exit code tells the story.
    git.stdin?.on('error', () => undefined).end(input);
  });
}
