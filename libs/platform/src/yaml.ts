import {
  CST,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  Parser,
  visit,
  type Document,
} from 'yaml';
// Not through #contracts, which would load Nest into the supervisor.
import { MAX_NESTING, TOO_DEEP } from '../../contracts/src/nesting.js';
import { clip } from './clip.js';
import { messageOf } from './errors.js';

export interface YamlFile {
  /** Every scalar is text. */
  value: unknown;
  /** For changing it with its comments kept. */
  document: Document;
  /** The line of a key or entry, or else of the nearest one around it. */
  lineOf(path: PropertyKey[]): number;
}

const MAX_BYTES = 1024 * 1024;

/** As copied from a README or a chat. The opening line's end is kept, so that lines keep their numbers. */
const FENCED = /^```\w* *([\r\n][^]*)```\s*$/;

/** The text of a file that a person saved, without its byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, 2)).toString('hex');
  // Without a byte-order mark, UTF-16 shows by the zero half of its first character.
  const encoding = /^(fffe|..00)$/.test(start) ? 'utf-16le' : /^(feff|00..)$/.test(start) ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Said below.
  }
  throw new Error('Save it as UTF-8.');
}

/** Comes before parsing, which recurses: V8 aborts the process if the stack runs out while it compiles a pattern. */
export function shallowYaml(text: string): string {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.filter(CST.isCollection).length > MAX_NESTING) throw new Error(TOO_DEEP);
  }
  return text;
}

function parse(lines: string[]): { document: Document; lineAt(offset: number): number } {
  const lineCounter = new LineCounter();
  const text = shallowYaml(lines.join('\n'));
  const document = parseDocument(text, { schema: 'failsafe', merge: true, lineCounter, logLevel: 'error' });
  const hasTabs = lines.some((line) => line.startsWith('\t'));
  // YAML forbids indenting with tabs, but their meaning is plain unless they are mixed with spaces.
  if (document.errors.length && hasTabs && !lines.some((line) => /^ +\s*[^\s#]/.test(line))) {
    return parse(lines.map((line) => line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length))));
  }
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line };
}

function keyAt(document: Document, offset: number): string {
  let found = '';
  visit(document, {
    Pair(_index, { key }) {
      if (isScalar(key) && key.range?.[0] === offset) found = String(key.value);
    },
  });
  return found;
}

function offsetOf(node: unknown, [step, ...rest]: PropertyKey[]): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
  const named = pair?.key ?? item;
  return isNode(named) ? (offsetOf(pair ? pair.value : item, rest) ?? named.range?.[0]) : undefined;
}

function open(bytes: Uint8Array): YamlFile {
  if (bytes.length > MAX_BYTES) throw new Error(`It is ${bytes.length} bytes long, and the limit is ${MAX_BYTES}.`);
  const lines = decodeText(bytes)
    .replace(FENCED, '$1')
    .split(/\r\n?|\n/);
  // It looks like a space, as pasted from a web page, but neither YAML nor a shell takes it for one.
  const pasted = lines.findIndex((line) => /^[^#]*\u00A0/.test(line));
  if (pasted >= 0) throw new Error(`Line ${pasted + 1} has a no-break space. Type a plain one in its place.`);
  const { document, lineAt } = parse(lines);
  const [error] = document.errors;
  if (error) {
    const [offset, line] = [error.pos[0], lineAt(error.pos[0])];
    if (error.code === 'DUPLICATE_KEY') {
      throw new Error(`Keys must be unique, and "${clip(keyAt(document, offset), 80)}" comes again at line ${line}.`);
    }
    if (error.code === 'MULTIPLE_DOCS') throw new Error(`A second document begins at line ${line}. Remove its "---".`);
    if (error.code === 'TAB_AS_INDENT') throw new Error(`There is a tab at line ${line}. Indent with spaces only.`);
    throw error;
  }
  return { value: document.toJS(), document, lineOf: (path) => lineAt(offsetOf(document.contents, path) ?? 0) || 1 };
}

/** Opens a file that a person wrote. A failure is one line, which names the place. */
export function openYaml(bytes: Uint8Array): YamlFile {
  try {
    return open(bytes);
  } catch (error) {
    throw new Error(messageOf(error).split(/:?\n/)[0], { cause: error });
  }
}

export const readYaml = (bytes: Uint8Array): unknown => openYaml(bytes).value;
