import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { tail } from '../text.js';

const MAX_OUTPUT = 4000;

/** One of the runtime's detached shells. A supervisor leads its session, and writes its exit code beside its log. */
export interface Shell {
  command: string;
  pid: number;
  /** Nothing if it ended before that could be read. */
  session?: number;
  logPath: string;
}

async function endOf(path: string): Promise<string> {
  const { size } = await stat(path);
  const start = Math.max(0, size - MAX_OUTPUT * 4);
  return size ? tail(await text(createReadStream(path, { start, end: size })), MAX_OUTPUT) : '';
}

export async function resultOf({ logPath }: Shell): Promise<{ exitCode?: number; output: string }> {
  const code = await readFile(logPath.replace(/\.log$/, '.exit'), 'utf8').catch(() => '');
  const output = await endOf(logPath).catch(() => '');
  return { exitCode: /^\d{1,3}\s*$/.test(code) ? Number(code) : undefined, output };
}
