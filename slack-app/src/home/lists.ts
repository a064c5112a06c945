import type { HomeList, Rows } from './list.js';

/** What waits on the person, most pressing first. */
export const NEEDS_YOU: Rows[] = [];

/** The lists of the Bots tab, top to bottom. */
export const BOT_LISTS: HomeList[] = [];
