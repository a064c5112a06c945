import { expect, test } from '@jest/globals';
import { isAmong, namesDependencies } from './notable-paths.js';

test.each([
  ['package.json', true],
  ['apps/web/pnpm-lock.yaml', true],
  ['requirements-dev.txt', true],
  ['requirements/base.in', true],
  ['Cargo.lock', true],
  ['src/package.ts', false],
  ['docs/requirements.md', false],
])('whether %s names dependencies: %s', (path, expected) => expect(namesDependencies(path)).toBe(expected));

test.each([
  ['docs/agents.md', true],
  ['Docs/Agents.md', true],
  ['docs', true],
  ['tools/skills/verify/SKILL.md', true],
  ['docs/other.md', false],
  ['tools/skills-old/SKILL.md', false],
])('whether %s is among the instructions: %s', (path, expected) =>
  expect(isAmong(path, ['./docs/agents.md', 'tools/skills/'])).toBe(expected),
);
