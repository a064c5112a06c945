import { currentAttempt, FindPerson, type Artifact, type PlanView } from '#contracts';
import type { Context } from '#eventing';

export const isReplaced = ({ stepId, taskId }: Artifact, { steps }: PlanView): boolean =>
  !steps.some((step) => step.id === stepId && currentAttempt(step)?.taskId === taskId);

/** Its name is a plain file name, so the line needs no fence. */
export function artifactLine(artifact: Artifact, plan: PlanView): string {
  const { artifactId, name, kind, stepId, author, comments } = artifact;
  const facts = [
    kind,
    `step ${stepId}`,
    author && `by its ${author}`,
    isReplaced(artifact, plan) && 'from an attempt that no longer counts',
    comments.length > 0 && `${comments.length} comment${comments.length === 1 ? '' : 's'}`,
  ];
  return `${artifactId}: ${name} (${facts.filter(Boolean).join(', ')})`;
}

/** A member's comment or note, on one line. */
export async function remarkLine(
  { by, text }: { by: string; text: string },
  { send, texts }: Context,
): Promise<string> {
  const [person, words] = await Promise.all([send(new FindPerson({ id: by })), texts.read(text)]);
  return `${JSON.stringify(person?.name ?? 'A member')} wrote: ${JSON.stringify(words)}`;
}
