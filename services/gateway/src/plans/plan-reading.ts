import { currentAttempt, FindPerson, ListArtifacts, readStep, Refusal, ReportOnStep } from '#contracts';
import type { AmendmentView, Artifact, Attempt, AttemptReport, PlanView, ReviewNote, StepView } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';

const MAX_SUMMARY = 8000;

/** One JSON object a line, so that nobody's words can pass for another entry. */
const section = (heading: string, entries: object[]): string[] =>
  entries.length ? [`${heading}:`, ...entries.map((entry) => JSON.stringify(entry, withoutEmptyLists))] : [];
const withoutEmptyLists = (_key: string, value: unknown): unknown =>
  Array.isArray(value) && !value.length ? undefined : value;
const idsOf = (steps: { id: string }[]): string[] => steps.map(({ id }) => id);
const each = <T>(items: T[], read: (item: T) => Promise<object>): Promise<object[]> => Promise.all(items.map(read));

/** A plan as an agent reads it: with its texts, people's names, and no ids that mean nothing to it. */
export class PlanReading {
  private readonly names = new Map<string, Promise<string>>();

  constructor(
    private readonly plan: PlanView,
    private readonly context: Context,
  ) {}

  /** What people have said comes first, since a long plan takes several calls. */
  async whole(): Promise<string> {
    const { id, title, goal, requester, notes, amendments, steps, removed } = this.plan;
    const artifacts = await this.context.send(new ListArtifacts({ planId: id }));
    const checkpoints = steps.flatMap((step) => {
      const attempt = currentAttempt(step);
      return attempt?.answer ? [{ step: step.id, attempt }] : [];
    });
    return [
      ...section('Plan', [{ title, goal: await this.text(goal), requester: await this.name(requester) }]),
      ...(await this.notes(notes)),
      ...section('Amendments', await each(amendments, (one) => this.amendment(one))),
      ...section(
        'Checkpoints that were answered',
        await each(checkpoints, async ({ step, attempt }) => ({ step, ...(await this.answer(attempt)) })),
      ),
      ...section('Steps', await each(steps, (step) => this.step(step))),
      ...section(
        'Removed steps that had begun',
        removed.map((step) => ({ id: step.id, title: step.title })),
      ),
      ...section('Artifacts', await each(artifacts, (one) => this.artifact(one))),
    ].join('\n');
  }

  /** `unheard` is the task whose engineer's own account is left out. */
  async one(stepId: string, unheard?: string): Promise<string> {
    const { id: planId, number, steps, removed, notes } = this.plan;
    const step = [...steps, ...removed].find(({ id }) => id === stepId);
    if (!step) throw new Refusal('unknown-step', `Plan ${number} has no step "${stepId}".`);
    const [attempts, artifacts] = await Promise.all([
      step.attempts.length ? this.context.send(new ReportOnStep({ planId, stepId })) : [],
      this.context.send(new ListArtifacts({ planId, stepIds: [stepId] })),
    ]);
    return [
      ...section(steps.includes(step) ? 'Step' : 'Removed step', [await this.step(step)]),
      ...(await this.notes(notes.filter((note) => (note.stepId ?? note.wasOn?.id) === stepId))),
      ...section('Attempts', await each(attempts, (attempt) => this.attempt(attempt, unheard))),
      ...section('Artifacts', await each(artifacts, (one) => this.artifact(one))),
    ].join('\n');
  }

  private async step(step: StepView): Promise<object> {
    return { ...(await readStep(step, this.context.texts)), status: step.status };
  }

  private async notes(notes: ReviewNote[]): Promise<string[]> {
    const read = async ({ stepId, wasOn, by, text }: ReviewNote): Promise<object> => ({
      note: await this.text(text),
      by: await this.name(by),
      step: stepId,
      wasOnRemovedStep: wasOn,
    });
    const [open, resolved] = [notes.filter((note) => !note.resolvedBy), notes.filter((note) => note.resolvedBy)];
    return [...section('Open notes', await each(open, read)), ...section('Resolved notes', await each(resolved, read))];
  }

  private async amendment(amendment: AmendmentView): Promise<object> {
    const { status, proposer, reason, difference, decision, note, whyLapsed } = amendment;
    return {
      amendment: status,
      proposedBy: proposer.kind,
      reason: await this.text(reason),
      inserts: idsOf(difference.inserted),
      changes: difference.changed.map(({ after }) => after.id),
      removes: idsOf(difference.removed),
      supersedes: idsOf(difference.superseded),
      decidedBy: decision && (decision.policy ? "the project's policy" : await this.name(decision.by)),
      why: whyLapsed ?? (await this.text(note)),
    };
  }

  private async answer({ status, answer }: Attempt): Promise<object> {
    if (!answer) return {};
    return {
      approved: status === 'done',
      by: await this.name(answer.by),
      answers: JSON.parse((await this.text(answer.answers)) ?? '{}') as unknown,
      remark: await this.text(answer.note),
    };
  }

  private async attempt(report: AttemptReport, unheard?: string): Promise<object> {
    const { attempt, status, superseded, reason, task, commit, bases, summary } = report;
    return {
      attempt,
      status,
      superseded,
      reason,
      task: task?.number,
      branch: task?.branch,
      pullRequest: task?.pullRequest?.url,
      startsFrom: bases?.map(({ stepId }) => stepId),
      commit: commit?.sha,
      verified: commit?.verified,
      summary: summary && task?.id !== unheard ? clip(summary, MAX_SUMMARY) : undefined,
      ...(await this.answer(report)),
    };
  }

  private async artifact({ artifactId, stepId, kind, name, description, comments }: Artifact): Promise<object> {
    return {
      artifact: artifactId,
      step: stepId,
      kind,
      name,
      description: await this.text(description),
      comments: await each(comments, async ({ by, text }) => ({
        comment: await this.text(text),
        by: await this.name(by),
      })),
    };
  }

  private async text(ref: string | undefined): Promise<string | undefined> {
    return ref && this.context.texts.read(ref);
  }

  private name(id: string): Promise<string> {
    const name =
      this.names.get(id) ?? this.context.send(new FindPerson({ id })).then((person) => person?.name ?? 'someone');
    this.names.set(id, name);
    return name;
  }
}
