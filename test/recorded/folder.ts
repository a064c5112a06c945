import { fileURLToPath } from 'node:url';

/** Backups of playground homes, each beside its export. They are never changed or removed. Their keys open nothing else. */
export const RECORDED = fileURLToPath(new URL('.', import.meta.url));
