import { logger, messageOf, OperatorError } from '#platform';
import type { StartReport } from '../supervisor/child.js';

const log = logger('process');

const report = (message: StartReport): Promise<unknown> =>
  new Promise((resolve) => (process.send ? process.send(message, resolve) : resolve(undefined)));

/** The life of a process under the supervisor: it starts, reports how that went, and closes on a signal. */
export async function runAsChild(start: () => Promise<{ close(): Promise<void> }>): Promise<void> {
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'crashed');
    process.exit(1);
  });
  try {
    const running = await start();
    const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
    await report({ ready: true });
    await signalled;
    await running.close();
    process.exit(0);
  } catch (error) {
    // Not through the logger: the supervisor would show that on the terminal, beside its own line.
    console.error(error instanceof OperatorError ? error.message : error);
    await report({ failed: messageOf(error) });
    process.exit(1);
  }
}
