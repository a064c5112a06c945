import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Folders {
  /** Wrappers and skills, which hold no secret. */
  tools: string;
  /** Where tools keep their sign-ins. Unlike /tmp, it does not outlast a container that is killed. */
  homes: string;
}

const ROOTS: Folders = { tools: join(tmpdir(), 'adjutant-connections'), homes: '/dev/shm/adjutant-connections' };

/** The same for each turn of a conversation, so that its instructions are too. Short, since it holds a socket. */
export function foldersOf(conversationId: string): Folders {
  const name = createHash('sha256').update(conversationId).digest('hex').slice(0, 12);
  return { tools: join(ROOTS.tools, name), homes: join(ROOTS.homes, name) };
}

/** Without `folders`, whatever an earlier worker left. */
export async function wipeConnections({ tools, homes }: Folders = ROOTS): Promise<void> {
  await Promise.all([homes, tools].map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
}
