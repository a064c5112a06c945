import { NoteFailedPush, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { clip, logger, messageOf } from '#platform';

const log = logger('git');

/** Tells the task of an engineer's push that failed before any card, so that its disk is kept and a person hears. */
export async function noteFailedPush({ agent }: Turn, reason: string, { send }: Context): Promise<void> {
  if (agent.kind !== 'engineer') return;
  await send(new NoteFailedPush(agent.taskId, { reason: clip(reason, 500) })).catch((error: unknown) =>
    log.warn(`A failed push was not recorded: ${messageOf(error)}`),
  );
}
