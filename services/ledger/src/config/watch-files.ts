import { LRUCache } from 'lru-cache';
import { Injectable } from '@nestjs/common';
import { ReadDefaultHead, RereadProjectFiles, type ProjectView } from '#contracts';
import { Context, handler, reactor, timer } from '#eventing';
import { logger, messageOf } from '#platform';
import { LedgerRows } from '../ledger.rows.js';
import { ProjectRow } from '../project/project.rows.js';
import { readProjectFile } from './project-file.js';

const log = logger('config');

const POLL_MS = 5 * 60_000;
/** GitHub allows an installation 5,000 requests an hour, which jobs need. This many take 600 of them. */
const PROJECTS_A_POLL = 25;

/** Keeps the stored reading of each project's file current. Jobs do not depend on it: each reads the file itself. */
@Injectable()
export class FileWatch {
  /** The commit that each project's file was last read at. Forgetting one costs a needless reading. */
  private readonly heads = new LRUCache<string, string>({ max: 10_000 });
  private nextToPoll = 0;

  constructor(private readonly context: Context) {}

  async lookAt(project: Pick<ProjectView, 'id' | 'repo'>): Promise<void> {
    try {
      const head = (await this.context.send(new ReadDefaultHead({ repo: project.repo }))) ?? 'no commits';
      if (head === this.heads.get(project.id)) return;
      await readProjectFile(project, this.context);
      this.heads.set(project.id, head);
    } catch (error) {
      log.info({ repo: project.repo }, `The project file will be read later: ${messageOf(error)}`);
    }
  }

  async lookAtRepo(repo: string): Promise<void> {
    for (const project of await this.projects({ repoKey: repo.toLowerCase() })) await this.lookAt(project);
  }

  async poll(): Promise<void> {
    const all = (await this.projects({})).sort((a, b) => a.id.localeCompare(b.id));
    const first = this.nextToPoll % (all.length || 1);
    const due = [...all.slice(first), ...all.slice(0, first)].slice(0, PROJECTS_A_POLL);
    this.nextToPoll = first + due.length;
    for (const project of due) await this.lookAt(project);
  }

  private async projects(where: { repoKey?: string }): Promise<ProjectRow[]> {
    return (await this.context.get(LedgerRows).current()).findBy(ProjectRow, where);
  }
}

export const fileWatchProviders = [
  FileWatch,
  reactor('read-files-of-new-projects', {
    // Not waited for, since the poll makes up for a failure.
    'project.created': ({ streamId: id, data: { repo } }, { get }) => void get(FileWatch).lookAt({ id, repo }),
  }),
  handler(RereadProjectFiles, async ({ data: { repo } }, { get }) => {
    await get(FileWatch).lookAtRepo(repo);
    return {};
  }),
  // A webhook may be lost, and an installation may have none.
  timer('poll-project-files', POLL_MS, (_now, { get }) => get(FileWatch).poll()),
];
