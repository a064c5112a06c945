import { z } from 'zod';
import { Id, TextRef } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Remark } from './plan.js';
import { StepId } from './plan-document.js';
import { JobKind } from './turn.js';

const MEBIBYTE = 1024 * 1024;

/** The counts keep a plan's whole list within one message. */
export const ARTIFACT_LIMITS = {
  imageBytes: 5 * MEBIBYTE,
  textBytes: 2 * MEBIBYTE,
  aTask: 25,
  aPlan: 1000,
  bytesAPlan: 500 * MEBIBYTE,
  commentsAnArtifact: 100,
  commentsAPlan: 2000,
} as const;

export const artifactBlob = (projectId: string, id: string): string => `${projectId}/artifacts/${Id.parse(id)}`;
export const isArtifactBlob = (name: string): boolean => name.split('/')[1] === 'artifacts';

export const ArtifactKind = z.enum(['markdown', 'image', 'log', 'json', 'html']);
export type ArtifactKind = z.infer<typeof ArtifactKind>;

/** Its bytes are in `blob`, filed under the project. `name` and `description` are an agent's words. */
const artifact = z.object({
  artifactId: Id,
  stepId: StepId,
  taskId: Id,
  author: JobKind.optional(),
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

export class RecordArtifact extends command('artifacts.record', artifact) {}
export class RecordArtifactComment extends command('artifacts.record-comment', comment.extend({ artifactId: Id })) {}

/** Refused (`not-this-step`) unless its task is an attempt at that step of that plan. */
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
