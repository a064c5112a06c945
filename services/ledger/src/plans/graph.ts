import { MAX_PLAN_STEPS, Refusal, type StepOutline } from '#contracts';

export type GraphNode = Pick<StepOutline, 'id' | 'depends_on'>;
type Checked = Pick<StepOutline, 'id' | 'depends_on' | 'needs' | 'produces'>;

const MAX_PROBLEMS = 8;

/** Each step after its prerequisites, and otherwise as written. Steps in or behind a cycle are left out. */
export function inOrder<S extends GraphNode>(steps: S[]): S[] {
  const placed = new Map<string, S>();
  for (;;) {
    const next = steps.find(({ id, depends_on }) => !placed.has(id) && depends_on.every((on) => placed.has(on)));
    if (!next) return [...placed.values()];
    placed.set(next.id, next);
  }
}

/** For steps that are in order: all that each depends on, at any distance. */
export function ancestorsOf(steps: GraphNode[]): Map<string, Set<string>> {
  const ancestors = new Map<string, Set<string>>();
  for (const { id, depends_on } of steps) {
    const found = new Set<string>();
    for (const on of depends_on.toReversed()) {
      if (found.has(on)) continue;
      found.add(on);
      ancestors.get(on)?.forEach((further) => found.add(further));
    }
    ancestors.set(id, found);
  }
  return ancestors;
}

/** For steps that are in order: those that pass the test, and all that come after one. */
export function fromOnwards<S extends GraphNode>(steps: S[], test: (step: S) => boolean): Set<string> {
  const found = new Set<string>();
  for (const step of steps) if (test(step) || step.depends_on.some((on) => found.has(on))) found.add(step.id);
  return found;
}

/** Each of these depends on another of them, so following that must come round. */
function cycleAmong(stuck: GraphNode[]): string[] {
  const byId = new Map(stuck.map((step) => [step.id, step]));
  const path: string[] = [];
  let id = stuck[0]?.id;
  while (id !== undefined && !path.includes(id)) {
    path.push(id);
    id = byId.get(id)?.depends_on.find((on) => byId.has(on));
  }
  return id === undefined ? path : [...path.slice(path.indexOf(id)), id];
}

function namingProblems(steps: GraphNode[]): string[] {
  const ids = steps.map(({ id }) => id);
  const known = new Set(ids);
  const twice = new Set(ids.filter((id, index) => ids.indexOf(id) !== index));
  return [
    ...[...twice].map((id) => `More than one step has the id "${id}".`),
    ...steps.flatMap(({ id, depends_on }) =>
      depends_on.filter((on) => !known.has(on)).map((on) => `Step "${id}" depends on "${on}", which is not a step.`),
    ),
  ];
}

function unmetNeeds(steps: Checked[]): string[] {
  const ancestors = ancestorsOf(steps);
  const makers = new Map<string, string[]>();
  for (const { id, produces } of steps) {
    for (const thing of produces) makers.set(thing, [...(makers.get(thing) ?? []), id]);
  }
  return steps.flatMap(({ id, needs }) =>
    needs.flatMap((thing) => {
      const others = (makers.get(thing) ?? []).filter((maker) => maker !== id);
      if (others.some((maker) => ancestors.get(id)?.has(maker))) return [];
      const hint = others.length ? ` Step "${others[0]}" does, but "${id}" does not depend on it.` : '';
      return [`Step "${id}" needs "${thing}", which no earlier step produces.${hint}`];
    }),
  );
}

/** Why these steps could not be run, each problem with the names of its steps. */
export function graphProblems(steps: Checked[]): string[] {
  if (!steps.length) return ['A plan needs at least one step.'];
  if (steps.length > MAX_PLAN_STEPS) return [`A plan can have ${MAX_PLAN_STEPS} steps, not ${steps.length}.`];
  const misnamed = namingProblems(steps);
  if (misnamed.length) return misnamed;
  const ordered = inOrder(steps);
  if (ordered.length === steps.length) return unmetNeeds(ordered);
  const cycle = cycleAmong(steps.filter((step) => !ordered.includes(step)));
  return [`These steps form a cycle, each depending on the next: ${cycle.join(' → ')}.`];
}

export function inWords(problems: string[]): string {
  const more = problems.length - MAX_PROBLEMS;
  return [...problems.slice(0, MAX_PROBLEMS), ...(more > 0 ? [`And ${more} more.`] : [])].join(' ');
}

export function refuseIfAny(problems: string[]): void {
  if (problems.length) throw new Refusal('invalid-plan', inWords(problems));
}
