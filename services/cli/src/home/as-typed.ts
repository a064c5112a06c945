import { resolve } from 'node:path';

/** `npm run adjutant` moves to the package's folder, but a path means what it did where it was typed. */
export const asTyped = (path: string, { npm_lifecycle_event, INIT_CWD } = process.env): string =>
  resolve((npm_lifecycle_event === 'adjutant' && INIT_CWD) || '.', path);
