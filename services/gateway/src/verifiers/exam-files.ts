import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { ExamChange, ProjectConfig } from '#contracts';
import { isSensitive } from '../git/rules.js';

const TESTS = [
  /(^|\/)(tests?|specs?|e2e|cypress|testdata|fixtures|__(tests|snapshots|mocks|fixtures)__|[^/]+\.tests?)\//i,
  /[._-](tests?|spec|cy)\.[^/]+$|(^|\/)(test[_-][^/]+|tests?\.[^/]+)$|\.(snap|feature|golden)$/i,
  /(Tests?|Spec|IT)\.(java|kt|scala|cs|swift|php|groovy)$/,
];

const SET_UP = [
  /(^|\/)\.?(jest|vitest|vite|playwright|cypress|karma|ava|babel|wdio)\.(config|conf|setup|workspace)\.[^/]+$/,
  /(^|\/)\.(mocharc|nycrc|c8rc|coveragerc|rspec|npmrc|yarnrc|gitattributes)[^/]*$/,
  /(^|\/)(conftest\.py|noxfile\.py|(pytest|tox)\.ini|setup\.(cfg|py)|(pyproject|Cargo|bunfig)\.toml|deno\.jsonc?)$/,
  /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|Rakefile|Taskfile\.ya?ml|CMakeLists\.txt|phpunit\.xml[^/]*)$/,
  /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?|gradlew|mvnw)$/,
  /^\.github\/(workflows|actions)\/|^\.gitmodules$|^\.(circleci|ci)\/|^\.gitlab-ci\.yml$/,
];

const tidy = (path: string): string => posix.normalize(path).replace(/\/$/, '');

/** The words of some commands, any of which may be a file that they run. */
export const pathsNamedIn = (commands: string[]): Set<string> =>
  new Set(commands.flatMap((command) => command.split(/[\s;&|()<>='"`]+/).filter(Boolean)).map(tidy));

export function kindOf(
  path: string,
  { instructions, skills }: Pick<ProjectConfig, 'instructions' | 'skills'>,
  named: Set<string>,
): ExamChange['kind'] | undefined {
  if (SET_UP.some((pattern) => pattern.test(path))) return 'test set-up';
  const isListed = [...instructions, ...skills].map(tidy).some((one) => `${path}/`.startsWith(`${one}/`));
  if (isListed || (isSensitive(path) && !path.endsWith('CODEOWNERS'))) return 'instructions';
  if (TESTS.some((pattern) => pattern.test(path))) return 'test';
  return named.has(path) ? 'test set-up' : undefined;
}

const Manifest = z.looseObject({ scripts: z.record(z.string(), z.string()).catch({}) });
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'c8', 'nyc', 'tap'];

export function manifestOf(text = ''): z.infer<typeof Manifest> {
  try {
    return Manifest.parse(JSON.parse(text.trim()));
  } catch {
    return { scripts: {} };
  }
}

/** The keys of a package.json that decide what its commands run, and that differ. */
export function changedKeys(before: string | undefined, after: string | undefined): string[] {
  const [old, now] = [manifestOf(before), manifestOf(after)];
  const scripts = Object.keys({ ...old.scripts, ...now.scripts });
  return [
    ...scripts.filter((name) => old.scripts[name] !== now.scripts[name]).map((name) => `scripts.${name}`),
    ...RUNNER_KEYS.filter((key) => !isDeepStrictEqual(old[key], now[key])),
  ];
}
