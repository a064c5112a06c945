import { ok, strictEqual } from 'node:assert';

const isFinished = (run) => ['done', 'failed'].includes(run?.status);
const workOf = (step) => step && JSON.stringify([step.kind, step.words, [...step.depends_on].sort()]);

/**
 * What may happen to a plan, told from its orders and its events. It shares no code with the ledger, and works out for
 * itself how an amendment changes the graph and which results stop counting.
 */
export class PlanOracle {
  steps = new Map();
  /** Each step's attempt that counts. */
  runs = new Map();
  open = new Map();
  begun = new Set();
  tasks = new Set();
  phase = 'draft';
  version = 0;
  requester = 'ada';
  hasNotes = false;
  byPolicy = 0;
  /** The attempts that the present decision must supersede. */
  stale = new Set();

  ancestors(id, steps = this.steps, found = new Set()) {
    for (const on of steps.get(id).depends_on) if (!found.has(on)) this.ancestors(on, steps, found.add(on));
    return found;
  }

  isReady(id) {
    return !this.runs.has(id) && [...this.ancestors(id)].every((on) => this.runs.get(on)?.status === 'done');
  }

  take(order, events) {
    for (const { type, data } of events) this.takeEvent(order, type, data);
    strictEqual(this.stale.size, 0, 'a result that no longer counts was kept');
    const mayStart = this.phase === 'approved' && !this.open.size;
    ok(!mayStart || ![...this.steps.keys()].some((id) => this.isReady(id)), 'a ready step was left waiting');
  }

  takeEvent(order, type, data) {
    switch (type.replace('plan.', '')) {
      case 'drafted':
      case 'revised':
        strictEqual(this.phase, 'draft', 'it was revised after approval');
        this.steps = new Map(data.steps.map((step) => [step.id, step]));
        return this.version++;
      case 'note-added':
        return (this.hasNotes = true);
      case 'approved':
        strictEqual(this.phase, 'draft', 'it was approved twice');
        if (data.policy) {
          ok(!this.hasNotes && this.steps.size <= order.data.policy?.policy.plans?.maxSteps, 'policy overreached');
        } else {
          ok(order.type === 'plan.start-run' && order.data.version === this.version, 'nobody approved this version');
          this.requireRequester(order);
        }
        this.phase = 'approved';
        this.findStale([]);
        return this.addFailures();
      case 'stopped':
        strictEqual(this.phase, 'approved', 'a plan that never ran was stopped');
        return (this.phase = 'stopped');
      case 'resumed':
        strictEqual(this.phase, 'stopped', 'a plan that was not stopped was resumed');
        this.requireRequester(order);
        return (this.phase = 'approved');
      case 'returned':
        ok(this.phase !== 'discarded' && !this.open.size, 'it was returned when discarded, or with an amendment open');
        if (order.data.departed !== this.requester) this.requireRequester(order);
        return Object.assign(this, { phase: 'draft', requester: order.data.by, version: this.version + 1 });
      case 'discarded':
        return (this.phase = 'discarded');
      case 'step-started':
      case 'checkpoint-reached':
        return this.start(data);
      case 'start-failed':
        return (this.runOf(data).status = 'start-failed');
      case 'start-retried':
        this.requireGoing();
        strictEqual(this.runOf(data).status, 'start-failed', 'a step started twice');
        return (this.runOf(data).status = 'running');
      case 'step-changed':
        strictEqual(this.runOf(data).kind, 'work', 'a checkpoint was done without a person');
        return (this.runOf(data).status = order.data.status);
      case 'checkpoint-answered':
        this.requireRequester(order);
        ok(this.runOf(data).kind === 'checkpoint' && !isFinished(this.runOf(data)), 'it did not wait for an answer');
        return (this.runOf(data).status = order.data.approved ? 'done' : 'failed');
      case 'attempt-superseded':
        strictEqual(data.finished, isFinished(this.runOf(data)));
        ok(this.stale.delete(data.stepId), 'a result that still counts was superseded');
        return this.runs.delete(data.stepId);
      case 'amendment-proposed':
        return this.open.set(data.amendmentId, data.changes);
      case 'amendment-approved':
        return this.amend(order, data);
      case 'amendment-declined':
      case 'amendment-lapsed':
        return ok(this.open.delete(data.amendmentId), 'an amendment was closed twice');
      case 'settled': {
        const runs = [...this.steps.keys()].map((id) => this.runs.get(id));
        ok(
          runs.every((run) => !run || isFinished(run)),
          'it ended with a step under way',
        );
        return strictEqual(data.outcome, runs.every((run) => run?.status === 'done') ? 'done' : 'failed');
      }
    }
  }

  requireRequester({ data }) {
    strictEqual(data.by, this.requester, 'another person than the requester decided');
  }

  requireGoing() {
    strictEqual(this.phase, 'approved', `a step started in a plan that is ${this.phase}`);
    strictEqual(this.open.size, 0, 'a step started while an amendment was open');
  }

  runOf({ stepId, attempt }) {
    strictEqual(this.runs.get(stepId)?.attempt, attempt, 'a stale attempt was heeded');
    return this.runs.get(stepId);
  }

  start({ stepId, attempt, taskId }) {
    this.requireGoing();
    const [step, name] = [this.steps.get(stepId), `${stepId} ${attempt}`];
    ok(!this.runs.has(stepId) && !this.begun.has(name) && !this.tasks.has(taskId), 'a step started twice');
    ok(this.isReady(stepId) && !this.stale.size, 'a step started before its prerequisites were done');
    strictEqual(Boolean(taskId), step.kind === 'work', 'a checkpoint got a task, or work got none');
    this.begun.add(name);
    if (taskId) this.tasks.add(taskId);
    this.runs.set(stepId, { attempt, kind: step.kind, work: workOf(step), status: 'running' });
  }

  findStale(replayed) {
    const hasChanged = (id) =>
      this.runs.has(id) && (replayed.includes(id) || this.runs.get(id).work !== workOf(this.steps.get(id)));
    this.stale = new Set(
      [...this.runs.keys()].filter((id) => hasChanged(id) || [...this.ancestors(id)].some(hasChanged)),
    );
  }

  /** An approval tries a failed step again, unless something after it still counts and has not failed. */
  addFailures() {
    const counting = [...this.runs.keys()].filter((id) => !this.stale.has(id));
    const kept = counting.filter((id) => this.runs.get(id).status !== 'failed');
    for (const id of counting) {
      if (!kept.includes(id) && !kept.some((other) => this.ancestors(other).has(id))) this.stale.add(id);
    }
  }

  amend(order, { amendmentId, policy }) {
    const [before, changes] = [this.steps, this.open.get(amendmentId)];
    ok(this.open.delete(amendmentId), 'an amendment was closed twice');
    const steps = (this.steps = structuredClone(before));
    for (const { op, id, step, before: later = [] } of changes) {
      for (const other of steps.values()) {
        const links = new Set(other.depends_on);
        if (later.includes(other.id)) links.add(step.id);
        if (op === 'remove' && links.delete(id)) steps.get(id).depends_on.forEach((on) => links.add(on));
        other.depends_on = [...links];
      }
      if (step) steps.set(step.id, structuredClone(step));
      if (op === 'remove') steps.delete(id);
    }
    for (const id of steps.keys()) ok(!this.ancestors(id).has(id), 'an amendment made a cycle');
    this.version++;
    this.findStale(changes.filter(({ op }) => op === 'replay').map(({ id }) => id));
    if (policy) this.checkPolicy(order.data.policy.policy.amendments, changes, before);
    else this.requireRequester(order);
  }

  checkPolicy({ ops, perPlan }, changes, before) {
    ok(changes.every(({ op }) => ops.includes(op)) && ++this.byPolicy <= perPlan, 'policy overreached');
    for (const [id, was] of before) {
      const now = this.steps.get(id);
      const isTouched = this.stale.has(id) || workOf(was) !== workOf(now) || was.title !== now.title;
      ok(!isTouched || !isFinished(this.runs.get(id)), 'policy touched a finished step');
      ok(!isTouched || was.kind === 'work', 'policy touched a checkpoint');
      const gates = [...this.ancestors(id, before)].filter((on) => before.get(on).kind === 'checkpoint');
      ok(!now || gates.every((gate) => this.ancestors(id).has(gate)), 'policy let a step past a checkpoint');
    }
  }
}
