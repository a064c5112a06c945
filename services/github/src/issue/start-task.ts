import { MakeHandoff } from '#contracts';
import type { Context } from '#eventing';
import { withStartingPoint } from '../pull-review/starting-point.js';
import type { Asker } from './asker.js';
import { placeOfComment, termsFrom, type Mention } from './request.js';

export async function startTask(handoffId: string, mention: Mention, asker: Asker, context: Context): Promise<void> {
  const origin = { kind: 'issue', ...placeOfComment(mention.comment) } as const;
  const terms = await withStartingPoint(mention.comment, termsFrom(mention), context);
  await context.send(
    new MakeHandoff({ handoffId, projectId: asker.projectIds[0], requester: asker.personId, origin, ...terms }),
  );
}
