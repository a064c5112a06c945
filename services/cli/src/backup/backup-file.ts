import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Readable, Transform } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { extract, pack } from 'tar-stream';
import { z } from 'zod';
import { messageOf, OperatorError } from '#platform';

const FORMAT = 1;
const MANIFEST = 'manifest.json';
/** A tar entry begins with its size, so a part goes in pieces, and needs no copy on disk first. */
const PIECE_BYTES = 8 * 1024 ** 2;

const Manifest = z.object({
  format: z.literal(FORMAT),
  madeAt: z.iso.datetime(),
  parts: z.array(z.object({ name: z.string(), sha256: z.string() })),
});
type Manifest = z.infer<typeof Manifest>;

export interface Part {
  name: string;
  content: AsyncIterable<Buffer | string>;
}

export interface Backup {
  madeAt: string;
  parts: { name: string; open(): Readable }[];
}

/** The file appears only once it is whole and on disk. */
export async function writeBackup(file: string, parts: AsyncIterable<Part>, signal?: AbortSignal): Promise<void> {
  const draft = `${file}.${process.pid}.new`;
  const archive = pack();
  const add = (name: string, bytes: Buffer | string): Promise<void> =>
    new Promise((resolve, reject) => {
      archive.entry({ name, mode: 0o600 }, bytes, (error) => (error ? reject(error) : resolve())).on('error', reject);
    });
  const fill = async (): Promise<void> => {
    const manifest: Manifest = { format: FORMAT, madeAt: new Date().toISOString(), parts: [] };
    for await (const { name, content } of parts) {
      const hash = createHash('sha256');
      let count = 0;
      for await (const piece of inPieces(through(createGzip(), content))) {
        hash.update(piece);
        await add(`${name}/${String(++count).padStart(6, '0')}`, piece);
      }
      manifest.parts.push({ name, sha256: hash.digest('hex') });
    }
    await add(MANIFEST, JSON.stringify(manifest, null, 2));
    archive.finalize();
  };
  const output = createWriteStream(draft, { mode: 0o600, flags: 'wx', flush: true });
  const closed = new Promise<void>((resolve) => output.on('close', resolve));
  try {
    const written = pipeline(archive, output, { signal });
    await Promise.all([written, fill()]);
    await rename(draft, file);
  } catch (error) {
    archive.destroy();
    // Or a draft that is still being opened would appear after its removal.
    output.destroy();
    await closed;
    await rm(draft, { force: true });
    throw new OperatorError(`${file} was not written: ${messageOf(signal?.reason ?? error)}`);
  }
}

function through(transform: Transform, source: Part['content']): Readable {
  // A failure also destroys the transform, which is how its reader hears of it.
  pipeline(source, transform).catch(() => undefined);
  return transform;
}

async function* inPieces(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  const waiting: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    waiting.push(chunk);
    bytes += chunk.length;
    if (bytes < PIECE_BYTES) continue;
    yield Buffer.concat(waiting.splice(0));
    bytes = 0;
  }
  if (bytes) yield Buffer.concat(waiting);
}

interface Found {
  hash: ReturnType<typeof createHash>;
  pieces: { start: number; end: number }[];
}

/** Checks the whole file before it gives any of it. */
export async function readBackup(file: string): Promise<Backup> {
  const unusable = (why: string): Error => new OperatorError(`${file} is no whole backup of Adjutant: ${why}`);
  const { found, manifest } = await survey(file).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall ? new OperatorError(`${file} cannot be read (${error.code})`) : unusable(messageOf(error));
  });
  if (z.object({ format: z.number().gt(FORMAT) }).safeParse(manifest).success) {
    throw new OperatorError(`${file} was made by a later version of Adjutant; upgrade this one first`);
  }
  const { data } = Manifest.safeParse(manifest);
  if (!data) throw unusable(`it has no ${MANIFEST} that can be read`);
  const parts = data.parts.map(({ name, sha256 }) => {
    const part = found.get(name);
    if (part?.hash.digest('hex') !== sha256) throw unusable(`its part ${name} is damaged`);
    return { name, open: () => through(createGunzip(), joined(file, part.pieces)) };
  });
  return { madeAt: data.madeAt, parts };
}

async function survey(file: string): Promise<{ found: Map<string, Found>; manifest: unknown }> {
  const found = new Map<string, Found>();
  let manifest: unknown;
  const entries = extract();
  createReadStream(file)
    .on('error', (error) => entries.destroy(error))
    .pipe(entries);
  for await (const entry of entries) {
    const { name, size = 0, byteOffset } = entry.header as typeof entry.header & { byteOffset: number };
    if (name === MANIFEST) {
      manifest = JSON.parse(await text(entry));
      continue;
    }
    const partName = name.replace(/\/\d+$/, '');
    const part = found.get(partName) ?? { hash: createHash('sha256'), pieces: [] };
    found.set(partName, part);
    part.pieces.push({ start: byteOffset, end: byteOffset + size - 1 });
    for await (const chunk of entry) part.hash.update(chunk as Buffer);
  }
  return { found, manifest };
}

async function* joined(file: string, pieces: Found['pieces']): AsyncIterable<Buffer> {
  for (const piece of pieces) yield* createReadStream(file, piece);
}
