import { expect, test } from '@jest/globals';
import { checkCommands, checkMayUse, checkUpToDate, checkWorkflows, isSensitive, mentionIn, visible } from './rules.js';

const [A, B] = ['a', 'b'].map((digit) => digit.repeat(40));
const task = { repo: 'acme/shop', branch: 'adjutant/task-1' };
const pushing =
  (refs, access = {}) =>
  () =>
    checkCommands(
      refs.map((ref) => ({ ref, to: A })),
      access,
    );

test.each(['refs/heads/a/b-c_1.2', 'refs/tags/v1.0+x', 'refs/heads/café'])('allows %s', (ref) =>
  expect(pushing([ref])).not.toThrow(),
);

test.each(['HEAD', 'refs/replace/abc', 'refs/notes/commits', 'refs/pull/1/head'])('refuses %s', (ref) =>
  expect(pushing([ref])).toThrow('Only branches and tags'),
);

const BAD_NAMES = ['', 'a..b', 'a b', 'a:b', 'a*', 'a//b', 'a/', '.a', 'a.', 'a.lock', 'a@{1}', '-a', 'a\\b', 'HEAD'];
test.each([...BAD_NAMES, 'refs/heads/main', 'ma\u200Bin', 'a\u202Eb', 'a\uFFFD', 'a'.repeat(300)])(
  'refuses the branch name %j',
  (name) => expect(pushing([`refs/heads/${name}`])).toThrow('not an allowed ref name'),
);

test('a push names at most twenty refs, each once, and changes each', () => {
  const refs = Array.from({ length: 21 }, (_, index) => `refs/tags/v${index}`);
  expect(pushing(refs.slice(1))).not.toThrow();
  expect(pushing(refs)).toThrow('20 refs at most');
  expect(pushing([refs[0], refs[0]])).toThrow('named twice');
  expect(() => checkCommands([{ ref: refs[0] }], {})).toThrow('would not change');
});

test("a job pushes only its task's branch", () => {
  expect(pushing(['refs/heads/adjutant/task-1'], { task })).not.toThrow();
  expect(pushing(['refs/heads/adjutant/task-1', 'refs/heads/main'], { task })).toThrow("only to its task's branch");
  expect(pushing(['refs/tags/adjutant/task-1'], { task })).toThrow("only to its task's branch");
});

test("a job reaches only its task's repo, in any case of letters", () => {
  const agent = { kind: 'engineer' };
  expect(() => checkMayUse({ agent, task, repo: 'Acme/Shop' })).not.toThrow();
  expect(() => checkMayUse({ agent, task, repo: 'acme/ui' })).toThrow('acme/shop');
  expect(() => checkMayUse({ agent, repo: 'acme/shop' })).toThrow("only its task's repo");
});

test('a push starts from where its refs stand', () => {
  const refs = new Map([['refs/heads/main', A]]);
  expect(() => checkUpToDate([{ ref: 'refs/heads/main', from: A, to: B }], refs)).not.toThrow();
  expect(() => checkUpToDate([{ ref: 'refs/heads/main', to: B }], refs)).toThrow('main has moved');
});

test('workflows change only where the app may change them', () => {
  const paths = ['README.md', '.github/workflows/ci.yml'];
  expect(() => checkWorkflows(paths, { appCanChangeWorkflows: true })).not.toThrow();
  expect(() => checkWorkflows(paths, { appCanChangeWorkflows: false })).toThrow('.github/workflows/ci.yml');
});

test('knows the sensitive paths', () => {
  const sensitive = [
    '.github/workflows/ci.yml',
    'docs/CODEOWNERS',
    '.gitmodules',
    'adjutant.project.yaml',
    'chiefbot.project.yml',
  ];
  const instructions = ['web/AGENTS.md', '.github/copilot-instructions.md', '.github/instructions/a.md'];
  const plain = ['README.md', 'src/agents.ts', '.github/ISSUE_TEMPLATE/bug.md'];
  expect([...sensitive, ...instructions, ...plain].filter(isSensitive)).toEqual([...sensitive, ...instructions]);
});

test('hidden characters are spelled out', () => expect(visible('a\nb\u202Ec', 50)).toBe('a\\u{a}b\\u{202e}c'));

test.each([
  ['Thanks, @ben-2.', '@ben-2'],
  ['Fix\n\n(@Acme/web)', '@Acme/web'],
  ['Bump @types/node, as @ada asked', '@ada'],
  ['Bump @types/node and pg@8', undefined],
  ['Co-authored-by: Ada <1+ada@users.example>', undefined],
  ['Retry @ 5 s', undefined],
])('the mention in the commit message %j is %s', (message, mention) =>
  expect(mentionIn(message, 'acme/shop')).toBe(mention),
);
