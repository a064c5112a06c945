import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { EndRevision, FailStart, OrphanPlan, PlanEvent, PlanView, Refusal } from '#contracts';
import { PlanOracle } from '../../../../test/support/plan-oracle.js';
import { aStep, drafting, observing, PLAN, proposing } from '../../../../test/support/plan-orders.js';
import { AttachNote, CloseAmendment, CloseCheckpoint, CloseNote, DropPlan, OweRevision } from './commands.js';
import { ReopenDraft, ReplaceDraft, RetryRun, StartRun, StopRun } from './commands.js';
import { plan } from './plan.js';
import { viewOf } from './view.js';

const IDS = ['a', 'b', 'c', 'd', 'e', 'f', 'constructor'];
const WEIGHTS = {
  ...{ approve: 14, finish: 24, observe: 6, answer: 10, failStart: 4, retry: 9, stop: 4, orphan: 1 },
  ...{ propose: 20, decide: 18, revise: 5, note: 3, resolve: 2, ask: 4, end: 4, giveBack: 6, discard: 3, repeat: 8 },
};

const index = fc.nat(IDS.length - 1);
const rarely = fc.nat(6).map((roll) => roll === 3);
const aShape = fc.record({ links: fc.nat(127), isCheckpoint: rarely, reworded: rarely, retitled: rarely });
const aGraph = fc.array(aShape, { minLength: 1, maxLength: IDS.length, size: 'max' });
const aChange = fc.record({
  op: fc.constantFrom('insert', 'insert', 'change', 'change', 'remove', 'replay'),
  ...{ at: index, before: fc.uniqueArray(index, { maxLength: 1 }), shape: aShape },
});
const aPolicy = fc.record(
  {
    plans: fc.record({ maxSteps: fc.integer({ min: 1, max: 4 }), onlySaved: fc.constant(false) }),
    amendments: fc.record({
      ops: fc.subarray(['insert', 'change', 'remove'], { minLength: 2 }),
      perPlan: fc.integer({ min: 1, max: 4 }),
    }),
  },
  { requiredKeys: ['amendments'] },
);
const DETAILS = {
  propose: { changes: fc.array(aChange, { minLength: 1, maxLength: 2 }) },
  revise: { graph: fc.option(aGraph, { freq: 2 }) },
};
const aMove = fc.oneof(
  ...Object.entries(WEIGHTS).map(([kind, weight]) => ({
    weight,
    arbitrary: fc.record({
      ...{ kind: fc.constant(kind), pick: fc.nat(60), isOther: rarely, isStale: rarely, isNo: rarely },
      ...DETAILS[kind],
    }),
  })),
);

const stepOf = (at, { links, isCheckpoint, reworded, retitled }) =>
  aStep(IDS[at], IDS.filter((_id, on) => on < at && links & (1 << on)).join(' '), {
    ...(isCheckpoint && { kind: 'checkpoint' }),
    ...(reworded && { words: 'shop.other' }),
    ...(retitled && { title: 'Other' }),
  });
const stepsOf = (graph) => graph.map((shape, at) => stepOf(at, shape)).reverse();

function changeOf({ op, at, before, shape }, { steps }) {
  const ids = steps.map(({ id }) => id);
  const id = op === 'insert' ? (IDS.find((each) => !ids.includes(each)) ?? 'g') : ids[at % ids.length];
  const drawn = stepOf(at, shape);
  const step = { ...drawn, id, depends_on: drawn.depends_on.filter((on) => ids.includes(on)) };
  if (op === 'insert') return { op, step, before: before.map((on) => ids[on % ids.length]) };
  return op === 'change' ? { op, step } : { op, id };
}

/** Mostly an order that fits the plan as someone saw it, which may be long ago. */
function orderOf({ kind, pick, isOther, isNo, changes, graph }, seen, { sent, turnIds, policy }) {
  const one = (list, fallback?) => list[pick % list.length] ?? fallback;
  const by = isOther === (seen.requester === 'ada') ? 'ben' : 'ada';
  const at = (...statuses) => {
    const step = one(
      seen.steps.filter(({ status }) => statuses.includes(status)),
      one(seen.steps),
    );
    return { stepId: step.id, attempt: step.attempts.length };
  };
  const observe = ({ stepId, attempt }, status) => observing(stepId, status, String(pick % 3), attempt);
  const [id, text] = [`id${sent.length}`, 'shop.text'];
  const { amendmentId, digest } = one(
    seen.amendments.filter(({ status }) => status === 'open'),
    { amendmentId: id, digest: id },
  );
  const orders = {
    approve: () => new StartRun(PLAN, { by, version: seen.version }),
    finish: () => observe(at('running', 'stopped'), isNo ? 'failed' : 'done'),
    observe: () => observe(at(), one(['running', 'running', 'done', 'failed'])),
    answer: () => new CloseCheckpoint(PLAN, { ...at('waiting'), by, approved: !isNo, note: text }),
    failStart: () => new FailStart(PLAN, { ...at('running'), reason: 'No computer' }),
    retry: () => new RetryRun(PLAN, { by }),
    stop: () => new StopRun(PLAN, { by }),
    orphan: () => new OrphanPlan(PLAN, { personId: by }),
    propose: () =>
      proposing(
        id,
        changes.map((change) => changeOf(change, seen)),
        { policy },
      ),
    decide: () => new CloseAmendment(PLAN, { by, amendmentId, digest, approved: !isNo }),
    revise: () => new ReplaceDraft(PLAN, { by, title: id, steps: graph ? stepsOf(graph) : seen.steps, policy }),
    note: () => new AttachNote(PLAN, { by, noteId: id, text, stepId: at().stepId, revise: isNo }),
    resolve: () => new CloseNote(PLAN, { by, noteId: one(seen.notes)?.noteId ?? id }),
    ask: () => new OweRevision(PLAN, { by, turnId: 'turn' }),
    end: () => new EndRevision(PLAN, { turnId: one(turnIds, 'turn') }),
    giveBack: () => new ReopenDraft(PLAN, { by, noteId: id, text, departed: isNo ? seen.requester : undefined }),
    discard: () => (isNo ? new DropPlan(PLAN, { by }) : one(sent)),
    repeat: () => one(sent),
  };
  return orders[kind]();
}

function decide(state, order) {
  try {
    return plan.decide(state, order).map((event) => PlanEvent.parse(event));
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

test('whatever is ordered, no step starts before approval or its prerequisites, while held up, or twice', () => {
  const reached = new Set();
  const moves = fc.array(aMove, { maxLength: 90, size: 'max' });
  const property = fc.property(aGraph, aPolicy, moves, (graph, rules, moves) => {
    const [oracle, policy, sent, views] = [new PlanOracle(), { policy: rules, by: 'owner' }, [], []];
    const turnIds = [];
    let state;
    const send = (order) => {
      const events = decide(state, order);
      oracle.take(order, events);
      sent.push(order);
      if (!events.length) return;
      state = events.reduce(plan.evolve, state);
      turnIds.push(...events.flatMap(({ data }) => data.turnId ?? []));
      views.push(viewOf(PLAN, state));
      for (const { type, data } of events)
        reached.add(type).add(`${type} ${data.policy ?? data.finished ?? data.outcome}`);
    };
    send(drafting(stepsOf(graph), { policy }));
    for (const move of moves) {
      send(orderOf(move, move.isStale ? views[move.pick % views.length] : views.at(-1), { sent, turnIds, policy }));
    }
    const { steps, removed } = PlanView.parse(views.at(-1));
    expect([...steps, ...removed].flatMap(({ attempts }) => attempts)).toHaveLength(oracle.begun.size);
  });
  fc.assert(property, {
    seed: Number(process.env.FAST_CHECK_SEED ?? 1),
    numRuns: 300,
    includeErrorInReport: true,
    endOnFailure: true,
  });

  // Otherwise the runs might pass by never getting anywhere.
  const wanted = [
    ...PlanEvent.options.map(({ shape }) => shape.type.value).filter((type) => type !== 'plan.card-posted'),
    ...['approved true', 'amendment-approved true', 'attempt-superseded true', 'settled done', 'settled failed'].map(
      (words) => `plan.${words}`,
    ),
  ];
  expect(wanted.filter((type) => !reached.has(type))).toEqual([]);
});
