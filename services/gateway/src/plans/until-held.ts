import { setTimeout as delay } from 'node:timers/promises';
import { FindTask, isClosed } from '#contracts';
import type { Context } from '#eventing';

const LOOK_EVERY_MS = 200;
const MOST_MS = 15_000;

/**
 * The ledger holds a task a moment after its plan begins to wait. A turn that ended within that moment would have
 * the task moved on, or its requester asked. It gives up when the wait is over, or the ledger is slow.
 */
export async function untilHeld(id: string, stillWaits: () => Promise<boolean>, { send }: Context): Promise<void> {
  for (const deadline = Date.now() + MOST_MS; Date.now() < deadline; await delay(LOOK_EVERY_MS)) {
    const task = await send(new FindTask({ id }));
    if (!task || task.held || isClosed(task.status) || !(await stillWaits())) return;
  }
}
