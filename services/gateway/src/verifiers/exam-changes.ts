import { posix } from 'node:path';
import { Refusal, type ExamChange, type ProjectConfig } from '#contracts';
import type { OwnChanges } from '../bases/own-changes.js';
import { sensitiveIn } from '../git/notable-paths.js';
import { mergeBase } from '../git/repository.js';
import { isSensitive, visible } from '../git/rules.js';
import { git } from '../git/run-git.js';
import { Tree } from '../repo/tree.js';
import { changedKeys, kindOf, manifestOf, pathsNamedIn } from './exam-files.js';

const MAX_MANIFEST_BYTES = 1_000_000;
/** Any more are pointed out unread. */
const MAX_MANIFESTS = 30;

const CHANGES: Record<string, ExamChange['change']> = { A: 'added', D: 'deleted' };
const ORDER: ExamChange['change'][] = ['deleted', 'changed', 'added'];

async function textAt(tree: Tree, path: string): Promise<string | undefined> {
  try {
    const file = await tree.find(path);
    return file.kind === 'file' ? (await tree.read(file, MAX_MANIFEST_BYTES)).toString() : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** A new test cannot weaken an old one, so new tests come last, where a long list is cut. */
const rank = ({ kind, change }: ExamChange): number => (kind === 'test' ? 1 + ORDER.indexOf(change) : 0);

interface Touched {
  status: string;
  path: string;
  before: Tree;
}

async function touchedBy(head: string, { dir, sha }: Tree, own?: OwnChanges): Promise<Touched[]> {
  const touched: Touched[] = [];
  for (const fork of own?.forks ?? [(await mergeBase(dir, sha, head)) ?? sha]) {
    const before = new Tree(dir, fork);
    const listing = await git(dir, ['diff-tree', '-r', '-z', '--name-status', '--no-renames', fork, head]);
    for (const [, status = '', path = ''] of listing.matchAll(/([^\0]+)\0([^\0]+)\0/g)) {
      if (!own || own.paths.get(path) === fork) touched.push({ status, path, before });
    }
  }
  return touched;
}

/**
 * What the commit `head` does to its own exam, since it left `base` or, with `own`, the steps that it builds on. A file
 * that moved is deleted and added.
 */
export async function examChanges(
  base: Tree,
  head: string,
  config: ProjectConfig,
  own?: OwnChanges,
): Promise<ExamChange[]> {
  const { dir } = base;
  const after = new Tree(dir, head);

  // Not `dev`: it names the app itself, which is what the change is for.
  const { setup = '', build = '', test = '' } = config.commands;
  const trees = [base, ...(own?.forks ?? []).map((fork) => new Tree(dir, fork))];
  const scripts = [];
  for (const tree of trees) scripts.push(...Object.entries(manifestOf(await textAt(tree, 'package.json')).scripts));
  const ofTests = scripts.filter(([name]) => /test|check|install|prepare/.test(name));
  const servers = Object.values(config.mcp).flatMap(({ command, args = [] }) => [command, ...args]);
  const named = pathsNamedIn([setup, build, test, ...servers, ...ofTests.map(([, command]) => command)]);
  const isGuarded = await sensitiveIn(dir, [base.sha, head], [...config.instructions, ...config.skills]);

  const changes: ExamChange[] = [];
  let manifests = 0;
  for (const { status, path, before } of await touchedBy(head, base, own)) {
    const file = { path: visible(path, 200), change: CHANGES[status] ?? 'changed' };
    const isRead = posix.basename(path) === 'package.json' && ++manifests <= MAX_MANIFESTS;
    const keys = isRead ? changedKeys(await textAt(before, path), await textAt(after, path)) : [];
    const isManifest = isRead ? keys.length > 0 : posix.basename(path) === 'package.json';
    const linked = isGuarded(path) && !isSensitive(path) ? 'instructions' : undefined;
    const kind = isManifest ? 'test set-up' : (kindOf(path, config, named) ?? linked);
    if (kind) changes.push({ ...file, kind, ...(keys.length > 0 && { detail: visible(keys.join(', '), 200) }) });
  }
  return changes.toSorted((one, other) => rank(one) - rank(other));
}
