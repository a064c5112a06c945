import { z } from 'zod';
import { Id, Time } from './ids.js';
import { query } from './message.js';
import { Thread } from './turn.js';

export const MAX_HITS = 10;
export const SearchWords = z.string().trim().min(1).max(500);
export const HitKind = z.enum(['note', 'task', 'conversation']);
export type HitKind = z.infer<typeof HitKind>;

/** Plain text in pieces, some of which are the words that matched. */
export const Snippet = z.array(z.object({ text: z.string(), matched: z.boolean() }));
export type Snippet = z.infer<typeof Snippet>;

export const Hit = z.object({
  kind: HitKind,
  id: Id,
  title: z.string(),
  snippet: Snippet,
  at: Time,
  /** Whether it holds every word that was asked for. */
  complete: z.boolean(),
  rank: z.number(),
  /** The bot that keeps the note. */
  botId: Id.optional(),
  thread: Thread.optional(),
});
export type Hit = z.infer<typeof Hit>;

const asked = z.object({ personId: Id, words: SearchWords });
const found = z.object({ personId: Id, id: Id });

/** One person's own notes, tasks and conversations, best first. Hits with only some words come when none has all. */
export class Search extends query(
  'search.everything',
  asked.extend({ kind: HitKind.optional(), exceptTurn: Id.optional() }),
  z.array(Hit),
) {}
export class SearchTasks extends query('task.search', asked, z.array(Hit)) {}

/** A hit's whole text, or nothing when the person has no such thing. */
export class ReadHit extends query('search.read-hit', found.extend({ kind: HitKind }), z.string().optional()) {}
export class ReadTaskHit extends query('task.read-hit', found, z.string().optional()) {}
