import { describe, expect, test } from '@jest/globals';
import { ProjectConfig } from '#contracts';
import { png } from '../../../../test/support/files.js';
import { conditionsOf } from './conditions.js';
import { changedKeys, kindOf, pathsNamedIn } from './exam-files.js';
import { answered, withEvidence } from './judge.js';
import { playbookOf } from './playbook.js';
import { picturesIn } from './screenshots.js';

describe('conditions', () => {
  const of = (acceptance) => conditionsOf({ title: 'Add a footer', acceptance });

  test.each([
    ['It has a footer, and the tests pass.', ['It has a footer, and the tests pass.']],
    ['index.html shows v1.2, e.g. at the end. Tests pass!', ['index.html shows v1.2, e.g. at the end.', 'Tests pass!']],
    ['Done when:\r\n- [ ] One. Still one\r\n  and more\r\n2) Two', ['Done when: One. Still one and more', 'Two']],
    ['A footer\nA header', ['A footer', 'A header']],
    [undefined, ['The pull request does what the task asks: Add a footer']],
  ])('%j', (acceptance, conditions) => expect(of(acceptance)).toEqual(conditions));

  test('a long list loses nothing', () => {
    const conditions = of(Array.from({ length: 22 }, (_, at) => `- c${at + 1}`).join('\n'));
    expect(conditions.slice(18)).toEqual(['c19', 'c20 c21 c22']);
  });
});

describe('a verdict', () => {
  const answer = (number, met = true) => ({ number, met, evidence: 'Seen.' });
  const judge = (result, ...answers) => answered(['A', 'B'], answers, result);

  test('passes only with every condition met', () => {
    expect(judge('pass', answer(2), answer(1)).map(({ text }) => text)).toEqual(['A', 'B']);
    expect(() => judge('pass', answer(1))).toThrow('2. Not answered: B');
    expect(() => judge('pass', answer(1, false), answer(2))).toThrow('1. Not met: A');
    expect(() => judge('pass', answer(1), answer(1, false), answer(2))).toThrow('answered twice');
    expect(() => judge('pass', answer(1), answer(3))).toThrow('no condition 3');
    expect(judge('issues', answer(2, false))).toMatchObject([{ answer: undefined }, { answer: { met: false } }]);
  });

  test.each([
    ['pass', 'http://localhost', 0, 'blocked'],
    ['pass', 'http://localhost', 1, 'pass'],
    ['pass', undefined, 0, 'pass'],
    ['issues', 'http://localhost', 0, 'issues'],
  ] as const)('%s with devUrl %s and %d screenshots is %s', (result, devUrl, screenshots, recorded) => {
    const outcome = withEvidence({ result, summary: 'x'.repeat(2000) }, { devUrl, screenshots });
    expect(outcome.result).toBe(recorded);
    expect(outcome.summary.startsWith('No browser evidence:')).toBe(recorded === 'blocked');
    expect(outcome.summary.length).toBeLessThanOrEqual(2000);
  });

  test('takes only whole PNGs of up to 2 MB, each once', () => {
    const read = (...files) =>
      picturesIn(
        files.map(() => 'a.png'),
        files.map((file) => ({ bytes: file.toString('base64') })),
      );
    const picture = png();
    expect(read(picture, picture)).toEqual([picture]);
    expect(() => read(picture.subarray(0, 60))).toThrow('not a whole PNG');
    expect(() => read(png(1500))).toThrow('larger than 2 MB');
    expect(() => picturesIn(['a.png'], [])).toThrow('not a whole PNG');
  });
});

describe('the exam', () => {
  const config = { instructions: ['./docs/rules.md'], skills: ['tools/skills/'] };
  const named = pathsNamedIn(['npm ci && sh "./scripts/check.sh" --fast']);

  test.each([
    [
      'test',
      ['test/a.js', 'src/a.spec.ts', 'pkg/a_test.go', 'test_a.py', 'src/CartTest.java', 'a/__snapshots__/b.snap'],
    ],
    [
      'test set-up',
      ['jest.config.js', 'tests/conftest.py', 'Makefile', '.github/workflows/ci.yml', 'scripts/check.sh'],
    ],
    ['instructions', ['a/AGENTS.md', 'docs/rules.md', 'tools/skills/v/run.sh', '.mcp.json', 'adjutant.project.yaml']],
    [undefined, ['src/latest.js', 'contest/a.js', 'docs/rules.md.bak', 'README.md', 'CODEOWNERS']],
  ])('%s', (kind, paths) => expect(paths.filter((path) => kindOf(path, config, named) !== kind)).toEqual([]));

  test('of a package.json, only what decides the checks counts', () => {
    const before = JSON.stringify({ version: '1', scripts: { test: 'jest', dev: 'vite' } });
    const after = { version: '2', scripts: { test: 'true', pretest: 'x', dev: 'vite' }, jest: { testMatch: [] } };
    expect(changedKeys(before, JSON.stringify(after))).toEqual(['scripts.test', 'scripts.pretest', 'jest']);
    expect(changedKeys(before, before.replace('1', '2'))).toEqual([]);
    expect(changedKeys(before, '{')).toEqual(['scripts.test', 'scripts.dev']);
  });

  test('the playbook follows the devUrl', () => {
    expect(playbookOf(ProjectConfig.parse({}))).toContain('tests only');
    expect(playbookOf(ProjectConfig.parse({ commands: { devUrl: 'http://a' } }))).toContain('desktop browser http://a');
  });
});
