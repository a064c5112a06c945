import { expect, test } from '@jest/globals';
import { parseDiff } from './parse-diff.js';

test('lines are numbered, and content that looks like a header stays content', () => {
  const diff = [
    'diff --git a/my notes.md b/my notes.md',
    '--- a/my notes.md',
    '+++ b/my notes.md',
    '@@ -4,2 +4,2 @@',
    ' kept',
    '--- a/old',
    '+diff --git a/x b/x',
    'diff --git a/logo.png b/logo.png',
    'Binary files a/logo.png and b/logo.png differ',
    '',
  ].join('\n');
  expect(parseDiff(diff)).toMatchObject([
    {
      path: 'my notes.md',
      lines: [
        { kind: 'note' },
        { kind: 'same', before: 4, after: 4 },
        { kind: 'removed', before: 5 },
        { kind: 'added', after: 5 },
      ],
    },
    { path: 'logo.png', lines: [{ kind: 'note' }] },
  ]);
});
