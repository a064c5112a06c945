import { z } from 'zod';
import { Id, TextRef } from './ids.js';
import { action, event, Nothing, query } from './message.js';
import { Remark } from './plan.js';
import { StepId } from './plan-document.js';

export const ArtifactKind = z.enum(['markdown', 'image', 'log', 'json', 'html']);
export type ArtifactKind = z.infer<typeof ArtifactKind>;

/** Its bytes are in `blob`, filed under the project. `name` and `description` are an agent's words. */
const artifact = z.object({
  artifactId: Id,
  stepId: StepId,
  taskId: Id,
  kind: ArtifactKind,
  /** For an image, as its bytes show: PNG, JPEG, GIF or WebP. */
  mediaType: z.string().optional(),
  name: z.string().trim().min(1).max(200),
  description: TextRef.optional(),
  blob: z.string(),
  bytes: z.number(),
});
const comment = z.object({ commentId: Id, by: Id, text: TextRef });

/** The stream's id is the plan's. */
export const ArtifactsEvent = z.discriminatedUnion('type', [
  event('artifacts.added', artifact),
  event('artifacts.commented', comment.extend({ artifactId: Id })),
]);
export type ArtifactsEvent = z.infer<typeof ArtifactsEvent>;

export const Artifact = artifact.extend({ comments: z.array(comment) });
export type Artifact = z.infer<typeof Artifact>;

export class AddArtifact extends action('artifacts.add', artifact.extend({ planId: Id }), Nothing) {}
/** Only for a member. No tool sends it. */
export class CommentOnArtifact extends action(
  'artifacts.comment',
  z.object({ planId: Id, artifactId: Id, commentId: Id, by: Id, text: Remark }),
  Nothing,
) {}
/** Oldest first. */
export class ListArtifacts extends query(
  'artifacts.list',
  z.object({ planId: Id, stepIds: z.array(StepId).optional() }),
  z.array(Artifact),
) {}
export class FindArtifact extends query(
  'artifacts.find',
  z.object({ planId: Id, artifactId: Id }),
  Artifact.optional(),
) {}
