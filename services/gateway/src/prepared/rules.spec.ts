import { expect, test } from '@jest/globals';
import { recipeFor } from './rules.js';

function recipe({ task = {}, job = {}, config = {}, base = {} } = {}) {
  const candidate = {
    task: { repo: 'acme/shop', branch: 'adjutant/task-1-abcdef', ...task },
    job: { kind: 'engineer', ...job },
    config: { commands: { setup: 'npm ci' }, secrets: [], ...config },
  };
  return recipeFor(candidate, {
    branch: 'main',
    sha: 'a'.repeat(40),
    hasSubmodules: false,
    taskHasBranch: false,
    ...base,
  });
}

test("tasks that begin on the same commit share a recipe, a plan's first steps among them", () => {
  expect(recipe()).toEqual({ branch: 'main', sha: 'a'.repeat(40), digest: expect.any(String) });
  expect(recipe({ task: { branch: 'adjutant/task-2-123456', step: { bases: [] } } })).toEqual(recipe());
  expect(recipe({ config: { commands: { setup: 'npm ci', test: 'npm test' } } })).toEqual(recipe());
});

test.each([
  ['commit', { base: { sha: 'b'.repeat(40) } }],
  ['default branch', { base: { branch: 'trunk' } }],
  ['set-up command', { config: { commands: { setup: 'npm install' } } }],
  ['repo', { task: { repo: 'acme/site' } }],
])('another %s is another recipe', (_what, change) => {
  expect(recipe(change).digest).not.toBe(recipe().digest);
});

test.each([
  ['a verifier', { job: { kind: 'verifier' } }],
  ['a project with no set-up', { config: { commands: {} } }],
  ['a project that declares a secret', { config: { secrets: ['API_KEY'] } }],
  ['a job with a stack', { job: { stack: { template: 'node-postgres' } } }],
  ['a task that was asked on a pull request', { task: { startsFrom: { branch: 'theirs' } } }],
  ['a step that builds on another', { task: { step: { bases: [{ stepId: 'first' }] } } }],
  ['a task whose branch is on GitHub', { base: { taskHasBranch: true } }],
  ['a repo with submodules', { base: { hasSubmodules: true } }],
])('%s has none', (_what, change) => {
  expect(recipe(change)).toBeUndefined();
});
