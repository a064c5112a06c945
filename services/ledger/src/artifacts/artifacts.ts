import { ARTIFACT_LIMITS as LIMITS, Refusal } from '#contracts';
import type { Artifact, ArtifactsEvent, RecordArtifact, RecordArtifactComment } from '#contracts';
import type { Decider } from '#eventing';

export const unknownArtifact = (): Refusal => new Refusal('unknown-artifact', 'The plan has no such artifact.');

function add(all: Artifact[], data: RecordArtifact['data']): ArtifactsEvent[] {
  if (all.some(({ artifactId }) => artifactId === data.artifactId)) return [];
  if (all.filter(({ taskId }) => taskId === data.taskId).length >= LIMITS.aTask) {
    throw new Refusal('too-many-artifacts', `A step's task can publish ${LIMITS.aTask} artifacts, and this one has.`);
  }
  if (all.length >= LIMITS.aPlan) {
    throw new Refusal('too-many-artifacts', `A plan can keep ${LIMITS.aPlan} artifacts, and this one does.`);
  }
  if (all.reduce((sum, { bytes }) => sum + bytes, data.bytes) > LIMITS.bytesAPlan) {
    throw new Refusal('too-large', `A plan's artifacts can take ${LIMITS.bytesAPlan / 1024 / 1024} MB in all.`);
  }
  return [{ type: 'artifacts.added', data }];
}

function comment(all: Artifact[], data: RecordArtifactComment['data']): ArtifactsEvent[] {
  const artifact = all.find(({ artifactId }) => artifactId === data.artifactId);
  if (!artifact) throw unknownArtifact();
  if (artifact.comments.some(({ commentId }) => commentId === data.commentId)) return [];
  if (artifact.comments.length >= LIMITS.commentsAnArtifact) {
    throw new Refusal('too-many-comments', `An artifact takes ${LIMITS.commentsAnArtifact} comments at most.`);
  }
  if (all.flatMap(({ comments }) => comments).length >= LIMITS.commentsAPlan) {
    throw new Refusal('too-many-comments', `A plan's artifacts take ${LIMITS.commentsAPlan} comments in all.`);
  }
  return [{ type: 'artifacts.commented', data }];
}

/** One plan's artifacts, oldest first. None is ever changed, so a comment always stands beside what it was about. */
export const artifacts: Decider<Artifact[], RecordArtifact | RecordArtifactComment, ArtifactsEvent> = {
  name: 'artifacts',

  decide: (all = [], { type, data }) => (type === 'artifacts.record' ? add(all, data) : comment(all, data)),

  evolve(all = [], { type, data }) {
    if (type === 'artifacts.added') return [...all, { ...data, comments: [] }];
    const { artifactId, ...made } = data;
    return all.map((one) => (one.artifactId === artifactId ? { ...one, comments: [...one.comments, made] } : one));
  },
};
