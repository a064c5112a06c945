import { MAX_CAP } from '#contracts';

const SCALES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };

const WHOLE = /^(?:\d+|[1-9]\d{0,2}([, _])\d{3}(?:\1\d{3})*)$/;
// With three decimals, 1.500k is fifteen hundred to some and a million and a half to others.
const SCALED = /^(\d+(?:\.\d{1,2})?) ?([kmb])$/;

/** A number of tokens as a person types it, or what is wrong with it. */
export function parseAmount(typed: string): { tokens: number } | { problem: string } {
  const text = typed
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/tokens ?$/, '')
    .trim();
  const [, number = '', scale = ''] = SCALED.exec(text) ?? [];
  if (!scale && !WHOLE.test(text)) {
    return { problem: 'I cannot be sure which number that is. Write it like 1,000,000, 2.5m or 500k.' };
  }
  const tokens = Math.round(Number(number || text.replace(/\D/g, '')) * (SCALES[scale] ?? 1));
  if (tokens < 1 || tokens > MAX_CAP)
    return { problem: `A cap is from 1 to ${MAX_CAP.toLocaleString('en-US')} tokens.` };
  return { tokens };
}
