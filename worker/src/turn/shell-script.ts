import { writeFile } from 'node:fs/promises';
import type { CopilotSession } from '@github/copilot-sdk';

/** Has the session's shells read this script before each command. A session has one such script. */
export async function runBeforeCommands({ rpc }: CopilotSession, path: string, script: string): Promise<void> {
  await writeFile(path, script, { mode: 0o600 });
  const { success } = await rpc.options.update({ shell: { initScripts: [{ path, shell: 'bash' }] } });
  if (!success) throw new Error('The runtime would not give its shells their variables.');
}
