const WORDS = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen twenty'
).split(' ');

// No `m`, which may as well be minutes or metres.
const EXPONENTS: Record<string, number> = { k: 3, thousand: 3, million: 6, billion: 9 };
/** What a double holds exactly. */
const MAX_DIGITS = 15;

const PARTS = /^([+-]?)([\d.,'’_ ]*\d) ?(k|thousand|million|billion)?$/;
const GROUPED = /^([1-9]\d{0,2}([.,'’_ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

function plainDigits(digits: string): string | undefined {
  if (/^\d*\.?\d+$/.test(digits)) return digits;
  const [, whole, , fraction = ''] = GROUPED.exec(digits) ?? [];
  if (whole) return `${whole.replace(/\D/g, '')}.${fraction}`;
  return /^(\d+,\d{1,2}|0,\d+)$/.test(digits) ? digits.replace(',', '.') : undefined;
}

/** The number that a person typed: 1,200 or 1 200, 2.5 or 2,5, 3k, −4, twelve. Nothing when it may be something else. */
export function numberIn(typed: string): number | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ').replace(/^[−–]/, '-').replace(/[.!]$/, '');
  if (WORDS.includes(text)) return WORDS.indexOf(text);
  const [, sign = '', digits = '', scale = ''] = PARTS.exec(text) ?? [];
  const plain = plainDigits(digits);
  if (!plain || plain.replace('.', '').length > MAX_DIGITS) return undefined;
  return Number(`${sign}${plain}e${EXPONENTS[scale] ?? 0}`);
}
