import { expect, test } from '@jest/globals';
import { revealed } from './revealed.js';

test('ordinary text stays as it is', () => {
  const text = 'cat <<END >out && echo "é 漢 😀"\n\t<!-- a --><!DOCTYPE html>';
  expect(revealed(text)).toBe(text);
});

test.each([
  ['a\u202Eb', 'a⟦U+202E⟧b'],
  ['\r\0\u001B', '⟦U+000D⟧⟦U+0000⟧⟦U+001B⟧'],
  ['\u00A0\u200B\u2028\u3164\u2800', '⟦U+00A0⟧⟦U+200B⟧⟦U+2028⟧⟦U+3164⟧⟦U+2800⟧'],
  ['\u{E0041}\uD800', '⟦U+E0041⟧⟦U+D800⟧'],
  ['<!here> <@ben>', '⟦U+003C⟧!here> ⟦U+003C⟧@ben>'],
  ['⟦U+202E⟧', '⟦U+27E6⟧U+202E⟧'],
])('%j is shown as %s', (text, shown) => expect(revealed(text)).toBe(shown));
