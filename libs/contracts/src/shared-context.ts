import { z } from 'zod';
import { Id, Sha, TextRef, Time } from './ids.js';
import { action, command, event, query } from './message.js';

export const CONTEXT_LIMITS = { files: 200, reports: 200, characters: 50_000, path: 200 } as const;

export const ContextPath = z
  .string()
  .max(CONTEXT_LIMITS.path)
  .regex(
    /^(?:[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*\/)*[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*\.md$/u,
    'must be a relative path that ends in .md, such as notes.md or plans/search.md, with no part that starts with a dot',
  );

export const ContextAuthor = z.enum(['coordinator', 'engineer', 'verifier']);
export const ContextMode = z.enum(['append', 'replace', 'delete']);

/** Marks a file as the report that Adjutant filed for a verdict. */
const verdict = z.object({ taskId: Id, jobId: Id, sha: Sha, screenshots: z.array(Id) }).optional();

/** A path is words too, so the log knows a file by a hash, and `text` holds its path and body. */
export const ContextVersion = z.object({ fileId: Id, text: TextRef, at: Time, author: ContextAuthor, verdict });

/** A project's context has the project's id. `basedOn` is the version replaced, and 0 for a new file. */
export class RecordContextFile extends command('context.record-file', ContextVersion.extend({ basedOn: z.number() })) {}
export class RemoveContextFile extends command('context.remove-file', z.object({ fileId: Id, basedOn: z.number() })) {}

export const ContextFileWritten = event(
  'context.file-written',
  ContextVersion.extend({ version: z.number(), replaces: TextRef.optional() }),
);
export const SharedContextEvent = z.discriminatedUnion('type', [
  ContextFileWritten,
  event('context.file-deleted', z.object({ fileId: Id, text: TextRef, screenshots: z.array(Id).optional() })),
]);
export type SharedContextEvent = z.infer<typeof SharedContextEvent>;

export const ContextFile = z.object({
  path: z.string(),
  body: z.string(),
  version: z.number(),
  at: Time,
  author: ContextAuthor,
  verdict,
});
export type ContextFile = z.infer<typeof ContextFile>;
export const ContextListing = ContextFile.omit({ body: true });
export type ContextListing = z.infer<typeof ContextListing>;

/** What follows is refused unless `by` is a member of the project. */
const member = z.object({ projectId: Id, by: Id });

/** The same `changeId` changes a file once. All but an append need the version that was read. */
export class ChangeContext extends action(
  'context.change',
  member.extend({
    changeId: Id,
    author: ContextAuthor,
    path: ContextPath,
    mode: ContextMode,
    text: z.string().default(''),
    basedOn: z.number().int().min(0).default(0),
  }),
  z.object({ version: z.number().optional() }),
) {}
export class FindContextFile extends query(
  'context.find-file',
  member.extend({ path: ContextPath }),
  ContextFile.optional(),
) {}
/** The latest changed first. */
export class ListContext extends query(
  'context.list',
  member.extend({ take: z.number().int().min(1).optional(), withReports: z.boolean().default(true) }),
  z.object({ files: z.array(ContextListing), total: z.number() }),
) {}
