import { AddJobSteer, currentAttempt, FindPerson, FindPlan, idFrom, Refusal, type PlanView } from '#contracts';
import { reactor, type Context } from '#eventing';
import { ancestorsOf } from '../plans/graph.js';
import { task } from '../task/task.js';
import { findArtifact } from './artifacts.handlers.js';

interface Remark {
  id: string;
  by: string;
  text: string;
  /** What its author did, as in "added a note to your step". */
  did: string;
}

/** An engineer that is not at work finds it in the brief of its next turn. */
async function tell(
  plan: PlanView,
  hears: (stepId: string) => boolean,
  remark: Remark,
  context: Context,
): Promise<void> {
  const { send, store, texts } = context;
  const attempts = plan.steps.flatMap((step) =>
    step.status === 'running' && hears(step.id) ? currentAttempt(step) : [],
  );
  const taskIds = attempts.flatMap((attempt) => attempt?.taskId ?? []);
  const said = taskIds.length ? await texts.find(remark.text) : undefined;
  if (said === undefined) return;
  const { by, did } = remark;
  const id = idFrom('plan-remark', plan.id, remark.id);
  const name = (await send(new FindPerson({ id: by })))?.name ?? 'A member';
  const words = await texts.put(plan.projectId, id, `${name} ${did}: ${said}`);
  for (const taskId of taskIds) {
    await store.run(task, new AddJobSteer(taskId, { id, by, words }, id)).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
}

export const tellEngineersOfRemarks = reactor('tell-engineers-of-remarks', {
  'artifacts.commented': async ({ streamId: planId, data: { artifactId, commentId, by, text } }, context) => {
    const plan = await context.send(new FindPlan({ id: planId }));
    const artifact = await findArtifact(planId, artifactId, context);
    if (!plan || !artifact) return;
    const { name, stepId } = artifact;
    const did = `commented on ${name}, the artifact ${artifactId} of step ${stepId}`;
    const ancestors = ancestorsOf(plan.steps);
    const hears = (id: string): boolean => id === stepId || Boolean(ancestors.get(id)?.has(stepId));
    await tell(plan, hears, { id: `${artifactId} ${commentId}`, by, text, did }, context);
  },

  'plan.note-added': async ({ streamId: planId, data: { noteId, by, text, stepId } }, context) => {
    const plan = stepId ? await context.send(new FindPlan({ id: planId })) : undefined;
    if (!plan || plan.notes.find((note) => note.noteId === noteId)?.resolvedBy) return;
    await tell(plan, (id) => id === stepId, { id: noteId, by, text, did: 'added a note to your step' }, context);
  },
});
