import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import {
  AddPlanNote,
  AskForRevision,
  CommentOnArtifact,
  Id,
  idFrom,
  Remark,
  ResolvePlanNote,
  StepId,
} from '#contracts';
import { causedBy, type Context } from '#eventing';

/** The browser names a note or comment, so that one sent twice is stored once. Nothing here decides on a plan. */
export const Order = z.discriminatedUnion('type', [
  z.object({ type: z.literal('open'), place: z.string().max(200) }),
  z.object({ type: z.literal('note'), id: Id, text: Remark, stepId: StepId.optional() }),
  z.object({ type: z.literal('comment'), id: Id, text: Remark, artifactId: Id }),
  z.object({ type: z.literal('resolve'), noteId: Id }),
  z.object({ type: z.literal('revise') }),
]);
export type Order = z.infer<typeof Order>;

export function carryOut(
  order: Exclude<Order, { type: 'open' }>,
  asked: { planId: string; by: string },
  { send }: Context,
): Promise<unknown> {
  const id = idFrom('plan-page', asked.planId, asked.by, 'id' in order ? order.id : randomUUID());
  return causedBy({ causationId: id, actor: asked.by }, () => {
    switch (order.type) {
      case 'note':
        return send(new AddPlanNote({ ...asked, noteId: id, text: order.text, stepId: order.stepId }));
      case 'comment':
        return send(new CommentOnArtifact({ ...asked, commentId: id, text: order.text, artifactId: order.artifactId }));
      case 'resolve':
        return send(new ResolvePlanNote({ ...asked, noteId: order.noteId }));
      case 'revise':
        return send(new AskForRevision({ ...asked, turnId: id }));
    }
  });
}
