import { expect, test } from '@jest/globals';
import { shaOf } from '../../../../test/support/examples.js';
import { RECEIPT_LENGTH, receiptText } from './receipt-text.js';

const [A, B, C] = ['a', 'b', 'c'].map(shaOf);
const at = '2026-01-05T09:30:00.000Z';
const approved = { login: 'ada', at, asDeputy: false };
const move = { at, head: A, commits: [A], commitCount: 1, rewritesHistory: false, approved };
const textOf = (fields) =>
  receiptText({
    task: { number: 3, status: 'in_progress' },
    asked: { login: 'ada', at },
    handovers: [],
    head: A,
    moves: [move],
    earlier: { moves: 0, outside: 0 },
    declined: 0,
    verifications: [],
    usage: { calls: 2, estimatedCalls: 0, input: 1000, output: 50, cached: 0 },
    ...fields,
  });

test.each([
  [{}, `- ${A} (1 commit): approved by \`ada\` on 2026-01-05 09:30 UTC.`],
  [{}, `The head, ${A}, is **not verified**.`],
  [{}, '1,050 tokens in 2 model calls'],
  [{ moves: [{ ...move, commits: [A, B], commitCount: 40 }] }, `With it: ${B} and 38 more.`],
  [{ moves: [{ ...move, approved: undefined }] }, '**pushed from outside Adjutant**'],
  [{ moves: [{ ...move, approved: { ...approved, asDeputy: true, grantedAt: at } }] }, 'task that `ada` (as a deputy)'],
  [{ verifications: [{ sha: C, result: 'pass', at, testsOnly: true, standing: 'stale' }] }, /tests only.*\*\*Stale/],
  [{ override: { login: 'ben', at, head: A, passed: false, stands: true } }, /by hand\*\* by `ben`.*\*\*without\*\*/],
  [{ asked: { at } }, 'Asked for by a member with no GitHub account'],
  [{ task: undefined }, "no verifier checks a bot's own pull request"],
])('%j says %s', (fields, words) => expect(textOf(fields)).toMatch(words));

test('it mentions nobody, and links no issue but the one it was asked in', () => {
  expect(textOf({ asked: { login: 'ada', at, issue: 12 } }).match(/[@#]\w+/g)).toEqual(['#12']);
});

test('a long one loses its lists of commits first, then its oldest lines, and says so', () => {
  const big = { ...move, commits: Array(30).fill(B), commitCount: 30, approved: { ...approved, grantedAt: at } };
  const shortened = textOf({ moves: Array(60).fill(big) });
  expect(shortened.match(/^- a{40}/gm)).toHaveLength(60);
  expect(shortened).not.toContain(B);

  const verifications = Array(200).fill({ sha: B, result: 'pass', at, testsOnly: true, standing: 'stale' });
  const moves = [{ ...move, approved: undefined }, ...Array(198).fill(big), { ...big, head: C }];
  const cut = textOf({ moves, verifications, earlier: { moves: 5, outside: 2 } });
  expect(cut.length).toBeLessThanOrEqual(RECEIPT_LENGTH);
  expect(cut).toContain(`- ${C}`);
  expect(cut).toContain(`${204 - cut.match(/^- a{40}/gm).length} earlier pushes, 3 from outside`);
});
