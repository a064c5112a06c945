import type { StepBase } from '#contracts';
import { liveAttempt, type Plan, type Step } from './state.js';

/** The nearest ancestors that ended on a commit, looking through those that did not. */
function nearestCommits({ steps }: Plan, step: Step): StepBase[] {
  const byId = new Map(steps.map((each) => [each.id, each]));
  const seen = new Set<string>();
  const visit = (stepId: string): StepBase[] => {
    const ancestor = byId.get(stepId);
    if (!ancestor || seen.has(stepId)) return [];
    seen.add(stepId);
    const { commit, taskId } = liveAttempt(ancestor) ?? {};
    return commit && taskId ? [{ ...commit, stepId, taskId }] : ancestor.depends_on.flatMap(visit);
  };
  return step.depends_on.flatMap(visit);
}

/** All that these were built on, at any depth, each at the commit that it had then. */
function beneath({ steps }: Plan, tops: StepBase[]): StepBase[] {
  const basesOfTask = new Map(steps.map(liveAttempt).map((live) => [live?.taskId, live?.bases ?? []]));
  const tasks = new Set(tops.map(({ taskId }) => taskId));
  const found: StepBase[] = [];
  for (const taskId of tasks) {
    for (const base of basesOfTask.get(taskId) ?? []) {
      found.push(base);
      tasks.add(base.taskId);
    }
  }
  return found;
}

/** What a step starts from. One that has moved since another was built on it is kept, but is never the first. */
export function basesOf(plan: Plan, step: Step): StepBase[] {
  const nearest = nearestCommits(plan, step);
  const held = beneath(plan, nearest);
  const isBuiltOn = (base: StepBase): boolean => held.some(({ taskId }) => taskId === base.taskId);
  const isHeld = (base: StepBase): boolean =>
    held.some(({ taskId, sha }) => taskId === base.taskId && sha === base.sha);
  return [...nearest.filter((base) => !isBuiltOn(base)), ...nearest.filter((base) => isBuiltOn(base) && !isHeld(base))];
}
