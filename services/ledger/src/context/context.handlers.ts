import { randomUUID } from 'node:crypto';
import { ChangeContext, CONTEXT_LIMITS, ContextFile, ContextFileWritten, FindContextFile } from '#contracts';
import { ListContext, RecordContextFile, Refusal, RemoveContextFile, REPORTS_FOLDER } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { KeyedQueue } from '#platform';
import { project } from '../project/project.js';
import { projectOfMember } from '../project/project.queries.js';
import { fileReports } from './reports.js';
import { fileIdOf, sharedContext } from './shared-context.js';

const MAX_LOST_RACES = 20;

const Words = ContextFile.pick({ path: true, body: true });

type Change = ChangeContext['data'];

/** Spares appends in one process from racing. Those in other processes are caught by the version. */
const appends = new KeyedQueue();

async function findFile(projectId: string, id: string, { store, texts }: Context): Promise<ContextFile | undefined> {
  // A version's text goes when it is replaced, which can happen between the two reads.
  for (let tried: string | undefined; ;) {
    const filed = (await store.load(sharedContext, projectId))?.files.find(({ fileId }) => fileId === id);
    if (!filed || filed.text === tried) return undefined;
    const stored = await texts.find((tried = filed.text));
    const { version, at, author, verdict } = filed;
    if (stored) return { ...Words.parse(JSON.parse(stored)), version, at, author, verdict };
  }
}

async function replace(change: Change, { store, texts }: Context): Promise<{ version: number }> {
  const { projectId, changeId, author, path, text: body, basedOn } = change;
  if (body.length > CONTEXT_LIMITS.characters) {
    const sizes = `The file would have ${body.length} characters, and the limit is ${CONTEXT_LIMITS.characters}.`;
    throw new Refusal('too-long', `${sizes} Shorten it, or start another.`);
  }
  // Each attempt has a text of its own, so that one which loses can remove it.
  const text = await texts.put(projectId, `context-${randomUUID()}`, JSON.stringify({ path, body }));
  const version = { fileId: fileIdOf(projectId, path), text, at: new Date().toISOString(), author, basedOn };
  try {
    const { events } = await store.run(sharedContext, new RecordContextFile(projectId, version, changeId));
    const { data: stored } = ContextFileWritten.parse(events[0]);
    if (stored.text !== text) await texts.delete(text);
    return { version: stored.version };
  } catch (error) {
    if (error instanceof Refusal) await texts.delete(text);
    throw error;
  }
}

async function append(change: Change, fileId: string, context: Context): Promise<void> {
  for (let lost = 0; ; lost++) {
    const file = await findFile(change.projectId, fileId, context);
    const text = file?.body ? `${file.body.replace(/\n$/, '')}\n${change.text}` : change.text;
    try {
      await replace({ ...change, path: file?.path ?? change.path, text, basedOn: file?.version ?? 0 }, context);
      return;
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'file-changed' || lost === MAX_LOST_RACES) throw error;
    }
  }
}

export const contextProviders = [
  handler(ChangeContext, async ({ data }, context) => {
    const { projectId, by, path, mode, basedOn, changeId } = data;
    await projectOfMember(projectId, by, context);
    if (path.toLowerCase().startsWith(REPORTS_FOLDER)) {
      throw new Refusal('reports-only', `${REPORTS_FOLDER} holds verifiers' reports, which only Adjutant writes.`);
    }
    if (mode === 'replace') return replace(data, context);
    const fileId = fileIdOf(projectId, path);
    if (mode === 'append') await appends.run(fileId, () => append(data, fileId, context));
    else await context.store.run(sharedContext, new RemoveContextFile(projectId, { fileId, basedOn }, changeId));
    // An append gives no version: with it an agent could replace lines that it has never read.
    return {};
  }),

  handler(FindContextFile, async ({ data: { projectId, by, path } }, context) => {
    await projectOfMember(projectId, by, context);
    return findFile(projectId, fileIdOf(projectId, path), context);
  }),

  handler(ListContext, async ({ data: { projectId, by, take, withReports } }, context) => {
    await projectOfMember(projectId, by, context);
    const all = (await context.store.load(sharedContext, projectId))?.files ?? [];
    const filed = all.filter(({ verdict }) => withReports || !verdict);
    const files = await Promise.all(filed.slice(0, take).map(({ fileId }) => findFile(projectId, fileId, context)));
    return { files: files.filter((file) => file !== undefined).map(({ body, ...file }) => file), total: filed.length };
  }),

  fileReports,

  reactor('remove-old-context-texts', {
    'context.file-written': async ({ streamId, data: { text, replaces } }, { store, texts }) => {
      if (replaces) await texts.delete(replaces);
      // A write that was under way as its project was deleted may have come after the purge.
      if ((await store.load(project, streamId))?.deletedBy) await texts.delete(text);
    },
    'context.file-deleted': ({ data }, { texts }) => texts.delete(data.text),
  }),
];
