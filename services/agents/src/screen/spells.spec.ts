import { expect, test } from '@jest/globals';
import { timeDriven } from './spells.js';

const at = (second) => new Date(second * 1000);
const spell = (from, to?) => ({ from: at(from).toISOString(), to: to && at(to).toISOString() });

test('only driving since the start counts, up to now for a driver who is still there', () => {
  expect(timeDriven([spell(1, 5), spell(8, 12), spell(14, 15), spell(17)], at(10), at(20))).toBe(6000);
});
