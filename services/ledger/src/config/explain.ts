import { closest } from 'fastest-levenshtein';
import type { z } from 'zod';
import { ConfigKeys, ProjectCommands, RepoSource } from '#contracts';
import { clip } from '#platform';
import type { Path } from './tidy.js';

const TOP = Object.keys(ConfigKeys.shape);
const KEYS_UNDER: Record<string, string[]> = {
  commands: Object.keys(ProjectCommands.shape),
  workers: Object.keys(ConfigKeys.shape.workers.unwrap().shape),
  mcp: Object.keys(ConfigKeys.shape.mcp.unwrap().valueType.shape),
  services: Object.keys(RepoSource.shape),
};
/** A line that has lost its indent, or gained one, has a valid key in the wrong place. */
const NESTED = ['commands', 'workers'].flatMap((parent) => (KEYS_UNDER[parent] ?? []).map((key) => [parent, key]));

export const nameOf = (path: Path): string => clip(path.map(String).join('.'), 80);

function adviceOn(key: string, parents: Path): string {
  const parent = NESTED.find(([, name]) => name === key)?.[0];
  if (parent && !parents.length) return `It belongs under "${parent}", indented.`;
  const valid = parents.length ? (KEYS_UNDER[String(parents[0])] ?? TOP) : TOP;
  if (TOP.includes(key) && parents.length === 1) return 'It belongs at the top, with no indent.';
  return `The nearest valid key is "${closest(clip(key, 80).toLowerCase(), valid)}".`;
}

export interface Problem {
  path: Path;
  words: string;
}

export function explain(issue: z.core.$ZodIssue): Problem[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      words: `Unknown key "${nameOf([...path, key])}". ${adviceOn(key, path)}`,
    }));
  }
  if (issue.code === 'invalid_union') {
    const misspelt = issue.errors.flat().find(({ code }) => code === 'unrecognized_keys');
    if (misspelt) return explain({ ...misspelt, path });
  }
  const message = issue.code === 'invalid_key' ? issue.issues[0]?.message : issue.message;
  return [{ path, words: `${nameOf(path) || 'It'} ${message}.` }];
}
