import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#contracts';
import { clip } from '#platform';

const DEADLINE_MS = 30 * 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_STDERR = 16_000;

/** All that git takes from the operator's environment: how to find programs and how to reach GitHub. */
const INHERITED = /^(PATH|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;

const CONFIG = {
  'core.hooksPath': '/dev/null',
  'gc.autoDetach': 'false',
  // A redirect would carry the token along.
  'http.followRedirects': 'false',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
  'uploadpack.allowReachableSHA1InWant': 'true',
};

export interface GitOptions {
  input?: string | Buffer | Readable;
  /** An installation token. It travels in git's environment, where other users cannot read it. */
  token?: string;
  protocol?: string;
  /** For a command whose cost an agent decides. Git is ended when it passes either. */
  limits?: { seconds: number; mebibytes: number };
}

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

const credentialsOf = (token: string): string => Buffer.from(`x-access-token:${token}`).toString('base64');

function environmentFor(dir: string, { token, protocol }: GitOptions): NodeJS.ProcessEnv {
  const config = Object.entries({
    ...CONFIG,
    ...(token && { 'http.extraHeader': `Authorization: Basic ${credentialsOf(token)}` }),
  });
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    LC_ALL: 'C',
    GIT_DIR: dir,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_PROTOCOL: protocol,
    GIT_CONFIG_COUNT: String(config.length),
    ...Object.fromEntries(config.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(config.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
  };
}

/** Starts git on a bare repository, with nobody's configuration, attributes or hooks. */
export function startGit(
  dir: string,
  args: string[],
  options: GitOptions = {},
): { child: ChildProcessWithoutNullStreams; ended: Promise<Omit<GitResult, 'stdout'>> } {
  const { input = '', token, limits } = options;
  const how = { cwd: '/', env: environmentFor(dir, options), timeout: limits ? limits.seconds * 1000 : DEADLINE_MS };
  // The limit on processor time holds even if this process dies first.
  const limited = limits && `ulimit -c 0; ulimit -t ${limits.seconds}; ulimit -d ${limits.mebibytes * 1024}`;
  const child = limited
    ? spawn('sh', ['-c', `${limited}; exec git "$@"`, 'git', ...args], how)
    : spawn('git', args, how);
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR)));
  const ended = new Promise<Omit<GitResult, 'stdout'>>((resolve, reject) => {
    child.on('error', reject).on('close', (status, signal) => {
      if (status === null) return reject(new Error(`git ${args[0]} was ended by ${signal}`));
      if (token) stderr = stderr.replaceAll(token, '***').replaceAll(credentialsOf(token), '***');
      resolve({ status, stderr: stderr.trim() });
    });
    if (input instanceof Readable) input.on('error', reject);
  });
  // Git may exit without reading all of its input, and then its status tells why.
  child.stdin.on('error', () => undefined);
  if (input instanceof Readable) {
    input.on('error', () => child.stdin.destroy()).pipe(child.stdin);
    child.on('close', () => input.destroy());
  } else child.stdin.end(input);
  return { child, ended };
}

/** For commands whose status is an answer. */
export async function tryGit(dir: string, args: string[], options?: GitOptions): Promise<GitResult> {
  const { child, ended } = startGit(dir, args, options);
  const [stdout, result] = await Promise.all([readAtMost(child.stdout, MAX_OUTPUT_BYTES, 'The change'), ended]);
  return { ...result, stdout: stdout.toString() };
}

export async function git(dir: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(dir, args, options);
  assertSucceeded(args, result);
  return result.stdout;
}

/** For output too large to keep in memory. */
export async function pipeGit(
  dir: string,
  args: string[],
  options: GitOptions,
  destination: NodeJS.WritableStream,
): Promise<void> {
  const { child, ended } = startGit(dir, args, options);
  try {
    const [result] = await Promise.all([ended, pipeline(child.stdout, destination)]);
    assertSucceeded(args, result);
  } finally {
    child.kill();
  }
}

function assertSucceeded([command]: string[], { status, stderr }: Omit<GitResult, 'stdout'>): void {
  if (status !== 0) throw new Error(`git ${command} failed: ${clip(stderr, 1000)}`);
}

export async function readAtMost(stream: AsyncIterable<Buffer>, maxBytes: number, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) throw new Refusal('too-large', `${what} is too large to read.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
