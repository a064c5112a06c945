import type { z } from 'zod';
import { CONTEXT_LIMITS, idFrom, Refusal } from '#contracts';
import type { ContextVersion, RecordContextFile, RemoveContextFile, SharedContextEvent } from '#contracts';
import type { Decider } from '#eventing';

export type Filed = z.infer<typeof ContextVersion> & { version: number };

interface SharedContext {
  /** The latest changed first. */
  files: Filed[];
  /** Versions count across the files, so one that is deleted and made again never repeats one. */
  lastVersion: number;
}

const EMPTY: SharedContext = { files: [], lastVersion: 0 };

/** Paths that differ only in case mean one file. */
export const fileIdOf = (projectId: string, path: string): string =>
  idFrom('context', projectId, path.normalize().toLowerCase());

const deleted = ({ fileId, text, verdict }: Filed): SharedContextEvent => ({
  type: 'context.file-deleted',
  data: { fileId, text, ...(verdict && { screenshots: verdict.screenshots }) },
});

export const unknownFile = (): Refusal => new Refusal('unknown-file', 'The shared context has no such file.');

function conflict(basedOn: number, current: Filed | undefined): string {
  if (!current) return 'That file has been deleted since it was read.';
  return basedOn
    ? 'That file has changed since it was read. Read it again, and make the change to what it says now.'
    : 'That file exists. Read it first and give its version, or append to it.';
}

export const sharedContext: Decider<SharedContext, RecordContextFile | RemoveContextFile, SharedContextEvent> = {
  name: 'context',
  snapshotShape: 1,

  decide({ files, lastVersion } = EMPTY, { type, data }) {
    const current = files.find(({ fileId }) => fileId === data.fileId);
    const reports = files.filter(({ verdict }) => verdict);
    if (type === 'context.record-file' && data.verdict) {
      const { basedOn, ...report } = data;
      const written = { ...report, version: lastVersion + 1, replaces: current?.text };
      return [
        { type: 'context.file-written', data: written },
        ...reports.slice(CONTEXT_LIMITS.reports - 1).map(deleted),
      ];
    }
    if (data.basedOn !== (current?.version ?? 0)) throw new Refusal('file-changed', conflict(data.basedOn, current));
    if (type === 'context.remove-file') {
      if (!current) throw unknownFile();
      return [deleted(current)];
    }
    if (!current && files.length - reports.length >= CONTEXT_LIMITS.files) {
      throw new Refusal('too-many-files', `A project can keep ${CONTEXT_LIMITS.files} files. Merge or delete some.`);
    }
    const { basedOn, ...written } = data;
    return [{ type: 'context.file-written', data: { ...written, version: lastVersion + 1, replaces: current?.text } }];
  },

  evolve({ files, lastVersion } = EMPTY, { type, data }) {
    const others = files.filter(({ fileId }) => fileId !== data.fileId);
    if (type === 'context.file-deleted') return { files: others, lastVersion };
    const { replaces, ...filed } = data;
    return { files: [filed, ...others], lastVersion: filed.version };
  },
};
