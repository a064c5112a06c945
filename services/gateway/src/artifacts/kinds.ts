import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { ARTIFACT_LIMITS, Refusal, type Artifact, type ArtifactKind } from '#contracts';
import { imageTypeOf, type FilePart } from '#worker-protocol';

const EXTENSIONS: [RegExp, ArtifactKind][] = [
  [/^\.(md|markdown)$/i, 'markdown'],
  [/^\.json$/i, 'json'],
  [/^\.html?$/i, 'html'],
  [/^\.(png|jpe?g|gif|webp)$/i, 'image'],
];

export const megabytes = (bytes: number): string => `${bytes / 1024 / 1024} MB`;

const TOO_LARGE = `it is too large. An image may have ${megabytes(ARTIFACT_LIMITS.imageBytes)}, and text ${megabytes(ARTIFACT_LIMITS.textBytes)}`;
const PROBLEMS = new Map([
  ['missing', 'there is no such file'],
  ['not-a-file', 'it is a folder or a device, not a file'],
  ['too-large', TOO_LARGE],
]);

const refused = (why: string): Refusal => new Refusal('bad-artifact', `Nothing was published: ${why}.`);

export const kindNamed = (name: string): ArtifactKind | undefined =>
  EXTENSIONS.find(([extension]) => extension.test(posix.extname(name)))?.[1];

function checkText(kind: ArtifactKind, bytes: Buffer): void {
  if (bytes.includes(0)) throw refused('it is neither text nor a PNG, JPEG, GIF or WebP image');
  // A program's output may well have a stray byte, or be cut in the middle of a character.
  if (kind !== 'log' && !isUtf8(bytes)) throw refused('it is not UTF-8');
  if (kind !== 'json') return;
  try {
    JSON.parse(bytes.toString());
  } catch {
    throw refused('it is not valid JSON. Mend it, or publish it as a log');
  }
}

/** What the worker read, if it is what `wanted` says. With no kind wanted, it is an image or a log, as its bytes show. */
export function contentOf(
  part: FilePart | undefined,
  wanted: ArtifactKind | undefined,
): Pick<Artifact, 'kind' | 'mediaType'> & { content: Buffer } {
  if (!part) throw refused('this computer runs an older image. An operator must run `adjutant computer build`');
  if (part.problem !== undefined) throw refused(PROBLEMS.get(part.problem) ?? 'it cannot be read');
  const content = Buffer.from(part.bytes ?? '', 'base64');
  if (!content.length) throw refused('it is empty');
  const mediaType = imageTypeOf(content);
  const kind = wanted ?? (mediaType ? 'image' : 'log');
  if (content.length > ARTIFACT_LIMITS[kind === 'image' ? 'imageBytes' : 'textBytes']) throw refused(TOO_LARGE);
  if (kind === 'image') {
    if (!mediaType) throw refused('it is not a PNG, JPEG, GIF or WebP image');
    return { kind, mediaType, content };
  }
  checkText(kind, content);
  return { kind, content };
}
