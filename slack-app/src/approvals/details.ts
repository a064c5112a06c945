import type { ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import type { Details } from '../cards/approval.js';
import { bodyOf } from '../cards/face.js';
import { speakerOf } from '../replies/speaker.js';

/** What an approval's card shows that the log does not hold. */
export async function detailsOf({ turn, action, reply }: ApprovalView, context: Context): Promise<Details> {
  const ref = bodyOf(action);
  const body = ref ? await context.texts.find(ref) : '';
  return {
    asker: await speakerOf(turn.agent, context),
    body: body ?? '(deleted)',
    withheld: body === undefined ? 'deleted' : undefined,
    reason: reply && (await context.texts.read(reply)),
  };
}
