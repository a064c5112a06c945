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

/** Keeps the stored reading of each project's file current. Jobs do not depend on it: each reads the file itself. */
@Injectable()
class FileWatch {
  /** The commit that each project's file was last read at. Forgetting one costs a needless reading. */
  private readonly heads = new LRUCache<string, string>({ max: 10_000 });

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

  async lookAtAll(where: { repoKey?: string }): Promise<void> {
    const rows = await this.context.get(LedgerRows).current();
    for (const project of await rows.findBy(ProjectRow, where)) await this.lookAt(project);
  }
}

export const fileWatchProviders = [
  FileWatch,
  reactor('read-files-of-new-projects', {
    // Not waited for, since the poll makes up for a failure.
    'project.created': ({ streamId: id, data: { repo } }, { get }) => void get(FileWatch).lookAt({ id, repo }),
  }),
  handler(RereadProjectFiles, async ({ data: { repo } }, { get }) => {
    await get(FileWatch).lookAtAll({ repoKey: repo.toLowerCase() });
    return {};
  }),
  // A webhook may be lost, and an installation may have none.
  timer('poll-project-files', POLL_MS, (_now, { get }) => get(FileWatch).lookAtAll({})),
];
