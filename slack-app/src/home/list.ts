import type { KnownBlock } from '@slack/types';
import type { Context } from '#eventing';

/** One entry of a list, in at most three blocks. It is drawn only when its page is shown. */
export type Row = () => Promise<KnownBlock[]> | KnownBlock[];

export type Rows = (user: string, context: Context) => Promise<Row[]>;

/** A part of App Home that can grow without end, and so is shown a page at a time. */
export interface HomeList {
  id: string;
  title: string;
  /** Said when there are no rows. Without it, an empty list is left out. */
  empty?: string;
  rows: Rows;
  /** One block under the rows, such as a button that adds one. */
  footer?: KnownBlock;
}
