import { idFrom, type PlanEvent, type ReviewNote, type StepOutline } from '#contracts';
import { differenceOf, stepsAfter } from './changes.js';
import { inOrder } from './graph.js';
import { findAttempt, findStep, type Amendment, type BegunAttempt, type Plan, type Step } from './state.js';

interface Named {
  stepId: string;
  attempt: number;
}

/** A note on a step that is gone moves to the plan. */
function placed(note: ReviewNote, before: Plan, steps: StepOutline[]): ReviewNote {
  const { stepId, ...rest } = note;
  const was = stepId && !steps.some(({ id }) => id === stepId) ? findStep(before, stepId) : undefined;
  return was ? { ...rest, wasOn: { id: was.id, title: was.title } } : note;
}

/** A step that comes back under its old id has its attempts again, so no two of them share a number. */
function withSteps(plan: Plan, outlines: StepOutline[]): Plan {
  const kept = new Set(outlines.map(({ id }) => id));
  return {
    ...plan,
    version: plan.version + 1,
    steps: inOrder(outlines).map((step) => ({ ...step, attempts: findStep(plan, step.id)?.attempts ?? [] })),
    removed: [...plan.removed, ...plan.steps].filter(({ id, attempts }) => !kept.has(id) && attempts.length),
    notes: plan.notes.map((note) => placed(note, plan, outlines)),
  };
}

function withAttempts(plan: Plan, stepId: string, change: (step: Step) => BegunAttempt[]): Plan {
  const apply = (step: Step): Step => (step.id === stepId ? { ...step, attempts: change(step) } : step);
  return { ...plan, steps: plan.steps.map(apply), removed: plan.removed.map(apply) };
}

const begin = (plan: Plan, { stepId, attempt }: Named, how: Pick<BegunAttempt, 'status' | 'taskId' | 'bases'>): Plan =>
  withAttempts({ ...plan, settled: undefined }, stepId, ({ attempts, title, words, kind, depends_on }) => [
    ...attempts,
    { attempt, step: { title, words }, kind, depends_on, ...how },
  ]);

const update = (plan: Plan, { stepId, attempt }: Named, fields: Partial<BegunAttempt>): Plan =>
  withAttempts(plan, stepId, ({ attempts }) =>
    attempts.map((each) => (each.attempt === attempt ? { ...each, ...fields } : each)),
  );

const close = (plan: Plan, amendmentId: string, how: Partial<Amendment>): Plan => ({
  ...plan,
  amendments: plan.amendments.map((each) =>
    each.amendmentId === amendmentId ? { ...each, ...how, difference: differenceOf(plan, each.changes) } : each,
  ),
});

const owing = (plan: Plan, turnId: string): Plan['revisions'] => [
  ...plan.revisions,
  { turnId, notes: plan.notes.length },
];

export function applyEvent(plan: Plan, { type, data }: PlanEvent): Plan {
  switch (type) {
    case 'plan.drafted':
      return plan;
    case 'plan.revised':
      return { ...withSteps(plan, data.steps), title: data.title, goal: data.goal, revisions: plan.revisions.slice(1) };
    case 'plan.card-posted':
      return { ...plan, cardThread: data.thread };
    case 'plan.note-added':
      return { ...plan, notes: [...plan.notes, placed(data, plan, plan.steps)] };
    case 'plan.note-resolved':
      return {
        ...plan,
        notes: plan.notes.map((note) => (note.noteId === data.noteId ? { ...note, resolvedBy: data.by } : note)),
      };
    case 'plan.revision-asked':
      return { ...plan, revisions: owing(plan, data.turnId) };
    case 'plan.revision-ended':
      return { ...plan, revisions: plan.revisions.filter(({ turnId }) => turnId !== data.turnId) };
    case 'plan.approved':
      return { ...plan, phase: 'approved', approval: { by: data.by, policy: data.policy }, revisions: [] };
    case 'plan.discarded':
      return { ...plan, phase: 'discarded', revisions: [] };
    case 'plan.stopped':
      return { ...plan, phase: 'stopped', stoppedBy: data.by };
    case 'plan.resumed':
      return { ...plan, phase: 'approved', stoppedBy: undefined };
    case 'plan.returned':
      return {
        ...plan,
        phase: 'draft',
        requester: data.by,
        // Its thread may be the former member's DM, and what they told the coordinator must not reach the next holder.
        ...(data.by !== plan.requester && {
          thread: undefined,
          cardThread: undefined,
          conversationId: idFrom('after', plan.conversationId, data.noteId),
        }),
        version: plan.version + 1,
        revisions: owing(plan, data.turnId),
        approval: undefined,
        stoppedBy: undefined,
        settled: undefined,
      };
    case 'plan.step-started':
      return begin(plan, data, { status: 'running', taskId: data.taskId, bases: data.bases });
    case 'plan.checkpoint-reached':
      return begin(plan, data, { status: 'waiting' });
    case 'plan.start-failed':
      return update(plan, data, { status: 'start-failed', reason: data.reason });
    case 'plan.start-retried': {
      const retries = (findAttempt(plan, data)?.retries ?? 0) + 1;
      return update(plan, data, { status: 'running', reason: undefined, retries });
    }
    case 'plan.step-changed': {
      const settled = findAttempt(plan, data)?.status === data.status ? plan.settled : undefined;
      const { status, commit } = data;
      return update({ ...plan, settled }, data, {
        status,
        commit,
        reason: undefined,
        ...(status === 'done' && { wasDone: true }),
      });
    }
    case 'plan.attempt-superseded':
      return update(plan, data, { superseded: true });
    case 'plan.checkpoint-answered': {
      const { by, answers, note, approved } = data;
      return update(plan, data, { status: approved ? 'done' : 'failed', answer: { by, answers, note } });
    }
    case 'plan.amendment-proposed':
      return { ...plan, amendments: [...plan.amendments, { ...data, status: 'open' }] };
    case 'plan.amendment-approved': {
      const { amendmentId, ...decision } = data;
      const changes = plan.amendments.find((each) => each.amendmentId === amendmentId)?.changes ?? [];
      const closed = close(plan, amendmentId, { status: 'approved', decision });
      return { ...withSteps(closed, stepsAfter(plan, changes)), settled: undefined };
    }
    case 'plan.amendment-declined':
      return close(plan, data.amendmentId, { status: 'declined', decision: { by: data.by }, note: data.note });
    case 'plan.amendment-lapsed':
      return close(plan, data.amendmentId, { status: 'lapsed', whyLapsed: data.reason });
    case 'plan.settled':
      return { ...plan, settled: data.outcome };
  }
}

export function drafted({ steps, ...rest }: Extract<PlanEvent, { type: 'plan.drafted' }>['data']): Plan {
  const empty = { steps: [], removed: [], notes: [], amendments: [], revisions: [] };
  return withSteps({ ...rest, ...empty, phase: 'draft', version: 0 }, steps);
}

export const evolvePlan = (plan: Plan | undefined, event: PlanEvent): Plan | undefined =>
  event.type === 'plan.drafted' ? drafted(event.data) : plan && applyEvent(plan, event);

export const planAfter = (plan: Plan, events: PlanEvent[]): Plan => events.reduce(applyEvent, plan);
