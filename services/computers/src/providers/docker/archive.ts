import { addAbortSignal } from 'node:stream';
import type Docker from 'dockerode';
import { GUEST } from '../sandbox/guest.js';
import { framesOf, STDOUT } from './frames.js';

/** The last line of stderr is the exit code, since a container that removes itself may be gone before it is asked. */
export const ARCHIVE = 'tar "$@"; echo $? >&2';

/** Yields the archive from the output of `ARCHIVE`, and returns how tar ended. */
export async function* archiveIn(
  output: AsyncIterable<Buffer>,
): AsyncGenerator<Buffer, { code: number | null; said: string }> {
  let said = '';
  for await (const { channel, bytes } of framesOf(output)) {
    if (channel === STDOUT) yield bytes;
    else said += bytes.toString();
  }
  const lines = said.trimEnd().split('\n');
  const code = /^\d+$/.test(lines.at(-1) ?? '') ? Number(lines.pop()) : null;
  return { code, said: lines.join('\n') };
}

/** In the computer itself, so that a kill leaves nothing on the engine. */
export async function* packHome(
  computer: Docker.Container,
  flags: string[],
  signal: AbortSignal,
): AsyncIterable<Buffer> {
  const tar = await computer.exec({
    Cmd: ['/bin/sh', '-c', ARCHIVE, 'pack', ...flags, '--file=-', `--directory=${GUEST.home}`, '.'],
    AttachStdout: true,
    AttachStderr: true,
  });
  const { code, said } = yield* archiveIn(addAbortSignal(signal, await tar.start({})));
  if (code !== 0) throw new Error(said.split('\n')[0] || `tar ended with code ${code}`);
}
