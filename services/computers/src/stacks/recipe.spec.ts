import { expect, test } from '@jest/globals';
import { basesOf, recipeOf } from './recipe.js';

const DOCKERFILE = [
  'ARG TOOLS=alpine',
  'from --platform=linux/amd64 node:20 as Build\r',
  'FROM build AS test',
  'FROM $TOOLS',
  'FROM nginx AS nginx',
  'FROM scratch',
].join('\n');

test('a base is an image, not an earlier stage', () => expect(basesOf(DOCKERFILE)).toEqual(['node:20', 'nginx']));

test('bases take the names they have here', () =>
  expect(
    recipeOf(DOCKERFILE, new Map([['node:20', 'sha256:1']]), false)
      .split('\n')
      .slice(1, 3),
  ).toEqual(['from --platform=linux/amd64 sha256:1 AS Build', 'FROM build AS test']));

test("every stage trusts the company's CA", () =>
  expect(recipeOf(DOCKERFILE, new Map(), true).match(/^ARG NODE_EXTRA_CA_CERTS=/gm)).toHaveLength(5));
