import { Refusal } from '#contracts';
import { VERDICT_SCREENSHOTS, type WorkerPart } from '#worker-protocol';
import { quoted } from '../repo/tree.js';

/** The signature, and the header chunk that must follow it. */
const PNG_START = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const PNG_END = Buffer.from('49454e44ae426082', 'hex');

const TOO_LARGE = `is larger than ${VERDICT_SCREENSHOTS.bytes / 1024 / 1024} MB`;
const PROBLEMS = new Map([
  ['missing', 'does not exist'],
  ['not-a-file', 'is not a file'],
  ['too-large', TOO_LARGE],
]);

function problemWith(bytes: Buffer, code: string | undefined): string | undefined {
  if (code !== undefined) return PROBLEMS.get(code) ?? 'cannot be read';
  if (bytes.length > VERDICT_SCREENSHOTS.bytes) return TOO_LARGE;
  const isPng =
    bytes.subarray(0, PNG_START.length).equals(PNG_START) && bytes.subarray(-PNG_END.length).equals(PNG_END);
  return isPng ? undefined : 'is not a whole PNG';
}

/** The pictures that the worker read for these paths, without repeats. */
export function picturesIn(paths: string[], files: NonNullable<WorkerPart['files']>): Buffer[] {
  const pictures = paths.map((path, index) => {
    const bytes = Buffer.from(files[index]?.bytes ?? '', 'base64');
    const problem = problemWith(bytes, files[index]?.problem);
    if (problem) throw new Refusal('bad-screenshot', `No verdict was recorded: ${quoted(path)} ${problem}.`);
    return bytes;
  });
  return pictures.filter((one, index) => pictures.findIndex((other) => other.equals(one)) === index);
}
