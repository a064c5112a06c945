import type { Push } from '../store.js';

// Strings here are latin1, one character to a byte, because packet lengths count bytes.
const [REPORT, MESSAGES] = ['\x01', '\x02'];
const FLUSH = '0000';

const packet = (payload: string): string => (payload.length + 4).toString(16).padStart(4, '0') + payload;
const utf8 = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** The payloads up to the first flush packet. */
function payloadsOf(data: Buffer): string[] {
  const payloads: string[] = [];
  for (let at = 0, length; (length = parseInt(data.toString('latin1', at, at + 4), 16)) >= 4; at += length) {
    payloads.push(data.toString('latin1', at + 4, at + length));
  }
  return payloads;
}

/**
 * Reads what became of each ref in a push. Git reports only "hook declined" where GitHub gives
 * the reason, so the reply comes back with the hook's words in that place.
 */
export function explainPush(request: Buffer, reply: Buffer): { updates: Omit<Push, 'repo' | 'user'>[]; reply: Buffer } {
  const outer = payloadsOf(reply);
  const band = (id: string): string => outer.flatMap((data) => (data[0] === id ? data.slice(1) : [])).join('');
  const messages = band(MESSAGES).split('\n');
  const after = (prefix: string, lines: string[]): string | undefined =>
    lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);

  const plain = band(REPORT) ? payloadsOf(Buffer.from(band(REPORT), 'latin1')) : outer;
  const report = plain.map((line) => {
    const ref = /^ng (\S+) hook declined/.exec(line)?.[1];
    const reason = ref && after(`${ref}: `, messages);
    return reason ? `ng ${ref} ${reason}\n` : line;
  });

  const updates = payloadsOf(request).flatMap((command) => {
    const [, before, next, ref] = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]+)/.exec(command) ?? [];
    if (!before || !next || !ref) return [];
    const refused = report.includes(`ok ${ref}\n`) ? undefined : utf8(after(`ng ${ref} `, report) ?? 'failed').trim();
    return [{ ref: utf8(ref), before, after: next, refused }];
  });

  if (report.every((line, index) => line === plain[index])) return { updates, reply };
  const rewritten = [...report.map(packet), FLUSH].map((inner) => packet(REPORT + inner)).join('') + FLUSH;
  return { updates, reply: Buffer.from(rewritten, 'latin1') };
}
