import { posix } from 'node:path';
import { Repo } from '#contracts';

const GITHUB = /^(?:(?:https?|git):\/\/github\.com\/|ssh:\/\/git@github\.com\/|git@github\.com:)(.*)$/;

/** The repo on GitHub that a URL in `parent`'s .gitmodules names. Nothing for another host, or a path on disk. */
export function repoOfSubmodule(url: string, parent: string): string | undefined {
  const path = /^\.\.?\//.test(url) ? posix.join(parent, url) : GITHUB.exec(url)?.[1];
  return Repo.safeParse(path?.replace(/(\.git)?\/*$/, '')).data;
}
