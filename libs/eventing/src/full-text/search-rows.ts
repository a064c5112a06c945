import type { Type } from '@nestjs/common';
import { Column, In, PrimaryColumn, type EntityManager } from 'typeorm';
import { MAX_HITS, type Hit } from '#contracts';
import { clip } from '#platform';
import { snippetOf } from './snippet.js';
import { indexedWords, termsOf } from './words.js';

const MAX_BODY = 100_000;

/** For a migration, so it must never change. Words are found both as they stand and by their English stems. */
export const SEARCHABLE_COLUMNS = `
  id text PRIMARY KEY, "personId" text NOT NULL, at timestamptz NOT NULL, title text NOT NULL, body text NOT NULL,
  "titleWords" text NOT NULL, "bodyWords" text NOT NULL,
  vector tsvector GENERATED ALWAYS AS (
    setweight(to_tsvector('simple', "titleWords") || to_tsvector('english', "titleWords"), 'A')
    || to_tsvector('simple', "bodyWords") || to_tsvector('english', "bodyWords")
  ) STORED`;

export abstract class SearchableRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') personId!: string;
  @Column('timestamptz') at!: Date;
  @Column('text') title!: string;
  @Column('text') body!: string;
  @Column('text') titleWords!: string;
  @Column('text') bodyWords!: string;
}

export function searchable(title: string, text: string): Omit<SearchableRow, 'id' | 'personId' | 'at'> {
  const body = clip(text, MAX_BODY);
  return { title, body, titleWords: indexedWords(title), bodyWords: indexedWords(body) };
}

export type Match<R> = Pick<Hit, 'snippet' | 'at' | 'complete' | 'rank'> & { row: R };

interface Scope<R> {
  personId: string;
  words: string;
  /** A further condition in SQL, with its named parameters. */
  where: [string, object];
  /** Of rows that agree in this column, only the best counts. */
  oneEach?: keyof R & string;
}

/** The best of one person's rows, those with every word first. */
export async function searchRows<R extends SearchableRow>(
  rows: EntityManager,
  table: Type<R>,
  { personId, words, where: [condition, values], oneEach = 'id' }: Scope<R>,
): Promise<Match<R>[]> {
  const terms = termsOf(words);
  if (!terms.length) return [];
  const stems = terms.map((_term, index) => `plainto_tsquery('english', :term${index})`);
  const all = stems.map((stem, index) => `(${stem} || to_tsquery('simple', :start${index}))`).join(' && ');
  // The English configuration drops "the" and its like, which are not enough for a partial match.
  const any = `(${stems.join(' || ')} || (${all}))`;
  const parameters = terms.flatMap((term, index) => [
    [`term${index}`, term],
    // One letter would begin a word in nearly every row.
    [`start${index}`, `'${term}'${/^[a-z\d]$/.test(term) ? '' : ':*'}`],
  ]);
  const best = await rows.query<{ id: string; complete: boolean; rank: number }[]>(
    ...rows.dataSource.driver.escapeQueryWithParameters(
      `SELECT * FROM (
        SELECT DISTINCT ON ("${oneEach}") id, at, vector @@ (${all}) AS complete, ts_rank(vector, ${any}, 1) AS rank
        FROM "${rows.dataSource.getMetadata(table).tableName}"
        WHERE "personId" = :personId AND vector @@ ${any} AND (${condition})
        ORDER BY "${oneEach}", complete DESC, rank DESC
      ) scored ORDER BY complete DESC, rank DESC, at DESC LIMIT ${MAX_HITS}`,
      { ...values, ...Object.fromEntries(parameters), personId },
    ),
  );
  const found = (await rows.findBy<SearchableRow>(table, { id: In(best.map(({ id }) => id)) })) as R[];
  return best.flatMap(({ id, complete, rank }) => {
    const row = found.find((one) => one.id === id);
    return row ? [{ row, complete, rank, at: row.at.toISOString(), snippet: snippetOf(row.body, terms) }] : [];
  });
}
