/** Rendered Markdown. A string is always text, and `tag` is one of a fixed few. */
export type Piece = string | { tag: string; href?: string; start?: number; children: Piece[] };

export interface Listed {
  path: string;
  at: string;
  author: string;
}

export interface Shown {
  type: 'context';
  heading: { title: string; about: string; viewer: string };
  files: Listed[];
  /** Absent when there are no files, or the one asked for is not among them. */
  open?: Listed & { pieces: Piece[]; report?: { stale: boolean; screenshots: string[] } };
}

export type News = Shown | { type: 'problem'; text: string };
