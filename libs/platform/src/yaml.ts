import { parseDocument } from 'yaml';
import { messageOf } from './errors.js';

function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error('Save it as UTF-8.');
  }
}

/** Reads a file that a person wrote, with every scalar as text. A failure is one line, which names the place. */
export function readYaml(bytes: Uint8Array): unknown {
  try {
    const lines = decode(bytes).split(/\r\n?|\n/);
    // It looks like a space, as pasted from a web page, but neither YAML nor a shell takes it for one.
    const pasted = lines.findIndex((line) => /^[^#]*\u00A0/.test(line));
    if (pasted >= 0) throw new Error(`Line ${pasted + 1} has a no-break space. Type a plain one in its place.`);
    const document = parseDocument(lines.join('\n'), { schema: 'failsafe', merge: true });
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    throw new Error(messageOf(error).split(/:?\n/)[0], { cause: error });
  }
}
