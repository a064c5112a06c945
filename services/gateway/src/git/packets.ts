import { Refusal } from '#contracts';
import { clip } from '#platform';

const MAX_PACKET = 65_520;
const NO_OBJECT = '0'.repeat(40);

export const FLUSH = Buffer.from('0000');

export function packet(content: string | Buffer): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([Buffer.from((bytes.length + 4).toString(16).padStart(4, '0')), bytes]);
}

export interface RefCommand {
  ref: string;
  from?: string;
  to?: string;
}

export interface PushRequest {
  /** None in the probe that git sends ahead of a large push. */
  commands: RefCommand[];
  capabilities: string[];
  options: string[];
  packStart: number;
}

const malformed = (why: string): Refusal => new Refusal('invalid', `This is not a push that can be read: ${why}.`);

/** Reads lines up to the next flush packet. */
function readSection(bytes: Buffer, start: number): { lines: string[]; end: number } {
  const lines: string[] = [];
  for (let at = start; ;) {
    const prefix = bytes.toString('latin1', at, at + 4);
    if (prefix.length < 4) throw malformed('its commands are cut short or too long');
    if (prefix === '0000') return { lines, end: at + 4 };
    const length = /^[0-9a-f]{4}$/i.test(prefix) ? parseInt(prefix, 16) : 0;
    if (length <= 4 || length > MAX_PACKET) throw malformed('a packet has a bad length');
    lines.push(bytes.toString('utf8', at + 4, at + length).replace(/\n$/, ''));
    at += length;
  }
}

function readCommand(line: string): RefCommand {
  if (line === 'push-cert') throw new Refusal('invalid', 'Signed pushes are not supported. Push without --signed.');
  const [, from, to, ref] = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]{1,4096})$/.exec(line) ?? [];
  if (!ref) throw malformed('a command is not "OLD NEW REF"');
  return { ref, ...(from !== NO_OBJECT && { from }), ...(to !== NO_OBJECT && { to }) };
}

/** Parses what comes before the pack. */
export function parsePush(bytes: Buffer): PushRequest {
  const { lines, end } = readSection(bytes, 0);
  // Where a shallow clone's history stops does not matter, since the mirror has all of it.
  const [first, ...others] = lines.filter((line) => !/^shallow [0-9a-f]{40}$/.test(line));
  if (first === undefined) return { commands: [], capabilities: [], options: [], packStart: end };
  const [command = '', wanted = ''] = first.split('\0');
  const commands = [command, ...others].map(readCommand);
  const capabilities = wanted.split(' ').filter(Boolean);
  const options = capabilities.includes('push-options') ? readSection(bytes, end) : { lines: [], end };
  return { commands, capabilities, options: options.lines, packStart: options.end };
}

const PUSH_CAPABILITIES = 'report-status delete-refs side-band-64k quiet atomic ofs-delta push-options';

export function advertiseForPush(refs: ReadonlyMap<string, string>): Buffer {
  const lines = refs.size ? [...refs].map(([ref, sha]) => `${sha} ${ref}`) : [`${NO_OBJECT} capabilities^{}`];
  const packets = lines.map((line, index) => packet(index ? `${line}\n` : `${line}\0${PUSH_CAPABILITIES}\n`));
  return Buffer.concat([...packets, FLUSH]);
}

function onBand(band: 1 | 2, bytes: Buffer): Buffer[] {
  const room = MAX_PACKET - 5;
  return Array.from({ length: Math.ceil(bytes.length / room) }, (_, index) =>
    packet(Buffer.concat([Buffer.of(band), bytes.subarray(index * room, (index + 1) * room)])),
  );
}

export interface PushAnswer {
  /** What git prints as the remote's words. */
  text: string;
  /** What git prints beside each ref. Absent when the push landed. */
  rejection?: string;
}

/** A push lands whole or not at all, so every ref gets the same answer. */
export function reportPush({ commands, capabilities }: PushRequest, { text, rejection }: PushAnswer): Buffer {
  const reason = rejection && clip(rejection.replace(/\s+/g, ' '), 500);
  const lines = ['unpack ok', ...commands.map(({ ref }) => (reason ? `ng ${ref} ${reason}` : `ok ${ref}`))];
  const report = Buffer.concat([...lines.map((line) => packet(`${line}\n`)), FLUSH]);
  if (!capabilities.includes('side-band-64k')) return report;
  return Buffer.concat([...onBand(2, Buffer.from(`${text}\n`)), ...onBand(1, report), FLUSH]);
}
