import { posix } from 'node:path';
import { configOfJob, FindTask, isJob, ListProjects, ReadProjectConfig, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { isSensitive } from './rules.js';
import { git } from './run-git.js';

const MANIFESTS = [
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?|deno\.(jsonc?|lock))$/,
  /^(\.npmrc|\.yarnrc(\.yml)?)$/,
  /^((.+[-_.])?(requirements|constraints)([-_.].+)?\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|pipfile(\.lock)?)$/,
  /^((poetry|uv|pdm|pixi)\.lock|environment\.ya?ml)$/,
  /^(go\.(mod|sum|work)|cargo\.(toml|lock)|gemfile(\.lock)?|.+\.gemspec|composer\.(json|lock))$/,
  /^(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.lockfile|.+\.versions\.toml|build\.sbt)$/,
  /^(.+\.(cs|fs|vb)proj|packages\.(config|lock\.json)|directory\.packages\.props|paket\.(dependencies|lock))$/,
  /^(package\.(swift|resolved)|podfile(\.lock)?|pubspec\.(yaml|lock)|mix\.(exs|lock))$/,
  /^(conanfile\.(txt|py)|conan\.lock|vcpkg\.json|flake\.(nix|lock)|\.terraform\.lock\.hcl)$/,
];

/** A manifest or a lock file, in any folder. */
export const namesDependencies = (path: string): boolean =>
  /(^|\/)requirements\/[^/]+\.(txt|in)$/i.test(path) ||
  MANIFESTS.some((pattern) => pattern.test(posix.basename(path).toLowerCase()));

/** A submodule that moves to another commit is a dependency that changes, with no manifest to show it. */
export async function submodulesIn(dir: string, commits: string[]): Promise<Set<string>> {
  const listings = await Promise.all(commits.map((sha) => git(dir, ['ls-tree', '-r', '-d', '-z', sha])));
  const rows = listings.flatMap((listing) => listing.split('\0'));
  return new Set(rows.flatMap((row) => /^160000 commit \w+\t(.*)$/s.exec(row)?.[1] ?? []));
}

/** Whether a path is one of these, is inside one, or stands where a folder above one would, as a link could. */
export function isAmong(path: string, named: string[]): boolean {
  const changed = `/${path.toLowerCase()}/`;
  return named
    .map((one) => posix.normalize(`/${one.toLowerCase()}/`))
    .some((one) => changed.startsWith(one) || one.startsWith(changed));
}

/** The files and folders that the repo's projects have agents read: now, and when this job was dispatched. */
export async function instructionPathsOf(
  { agent, requester }: Turn,
  repo: string,
  { send, texts }: Context,
): Promise<string[]> {
  const projects = await send(new ListProjects({ personId: requester, repo }));
  const configs = await Promise.all(
    projects.map(async ({ id }) => (await send(new ReadProjectConfig({ projectId: id }))).config),
  );
  if (isJob(agent)) {
    const job = (await send(new FindTask({ id: agent.taskId })))?.jobs.find(({ jobId }) => jobId === agent.jobId);
    if (job) configs.push(await configOfJob(job, texts));
  }
  return configs.flatMap(({ instructions, skills }) => [...instructions, ...skills]);
}

/** A link makes its target as sensitive as itself: AGENTS.md often points at another file. */
export async function sensitiveIn(dir: string, commits: string[], named: string[]): Promise<(path: string) => boolean> {
  const guarded = [...named];
  const isGuarded = (path: string): boolean => isSensitive(path) || isAmong(path, guarded);
  const listings = await Promise.all(commits.map((sha) => git(dir, ['ls-tree', '-r', '-z', sha])));
  const links = new Set(
    listings.flatMap((listing) => listing.split('\0').filter((entry) => entry.startsWith('120000 '))),
  );
  // Each round may guard a link that an earlier one passed over.
  for (let before = Infinity; links.size < before;) {
    before = links.size;
    for (const link of links) {
      const [, blob = '', path = ''] = /^\S+ blob (\S+)\t(.*)$/s.exec(link) ?? [];
      if (!isGuarded(path)) continue;
      links.delete(link);
      const target = await git(dir, ['cat-file', 'blob', blob]);
      const inRepo = posix.join(posix.dirname(path), target);
      if (!posix.isAbsolute(target) && !/^\.\.(\/|$)/.test(inRepo)) guarded.push(inRepo);
    }
  }
  return isGuarded;
}
