import { FindApproval, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import type { Details } from '../cards/approval.js';
import { bodyOf } from '../cards/face.js';
import { Directory } from '../people/directory.js';
import { speakerOf } from '../replies/speaker.js';

async function grantBehind(
  { id, by }: { id: string; by: string },
  { send, get }: Context,
): Promise<Details['underGrant']> {
  const [{ name }, card] = await Promise.all([get(Directory).profile(by), send(new FindApproval({ id }))]);
  return { giver: name, grant: card?.grant };
}

/** What an approval's card shows that its own events do not hold. */
export async function detailsOf({ turn, action, reply, underGrant }: ApprovalView, context: Context): Promise<Details> {
  const ref = bodyOf(action);
  const body = ref ? await context.texts.find(ref) : '';
  return {
    asker: await speakerOf(turn.agent, context),
    body: body ?? '(deleted)',
    withheld: body === undefined ? 'deleted' : undefined,
    underGrant: underGrant && (await grantBehind(underGrant, context)),
    reason: reply && (await context.texts.read(reply)),
  };
}
