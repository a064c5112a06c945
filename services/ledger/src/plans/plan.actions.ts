import { randomUUID } from 'node:crypto';
import { AddPlanNote, AnswerCheckpoint, ApprovePlan, AskForRevision, DecideAmendment, DiscardPlan } from '#contracts';
import { DraftPlan, idFrom, NumberPlan, PlanNumbered, ProposeAmendment, readStep, ResolvePlanNote } from '#contracts';
import {
  Refusal,
  RetryPlan,
  ReturnToPlanning,
  RevisePlan,
  StopPlan,
  type Message,
  type MessageClass,
} from '#contracts';
import type { Type } from '@nestjs/common';
import { currentCause, handler, type Context } from '#eventing';
import { project } from '../project/project.js';
import { projectOfMember } from '../project/project.queries.js';
import { stepsAfter } from './changes.js';
import { AttachNote, CloseAmendment, CloseCheckpoint, CloseNote, DropPlan, OpenAmendment } from './commands.js';
import { OpenDraft, OweRevision, ReopenDraft, ReplaceDraft, RetryRun, StartRun, StopRun } from './commands.js';
import type { PlanCommand } from './commands.js';
import { keepChanges, keepDraft, keepText, requireDraftSize } from './documents.js';
import { openDraft } from './draft-rules.js';
import { isMember, loadPlan, loadState, planOfMember } from './load-plan.js';
import { plan } from './plan.js';
import { planPolicy } from './policy.js';
import { findAttempt, findStep, type Plan } from './state.js';
import { checkAnswers } from './step-rules.js';

/** The same for a repeat of its cause, and different for each order that one cause gives. */
const idOf = ({ type, data }: Message): string =>
  idFrom(currentCause()?.causationId ?? randomUUID(), type, JSON.stringify(data));

const draftPlan = handler(DraftPlan, async ({ data: { planId, draft, ...origin } }, context) => {
  const { store } = context;
  const { id: projectId } = await projectOfMember(origin.projectId, origin.requester, context);
  const outline = await keepDraft(projectId, draft, context);
  // Tried before it is numbered, so that a refused draft leaves no gap.
  openDraft({ ...origin, ...outline, number: 0 });
  const { events } = await store.run(project, new NumberPlan(projectId, { planId }, `number-plan-${planId}`));
  const { number } = PlanNumbered.parse(events[0]).data;
  const policy = await store.load(planPolicy, projectId);
  await store.run(plan, new OpenDraft(planId, { ...origin, ...outline, number, policy }));
  return loadPlan(planId, context);
});

const revisePlan = handler(RevisePlan, async (action, context) => {
  const { planId, by, draft } = action.data;
  const { projectId } = await planOfMember(action.data, context);
  const outline = await keepDraft(projectId, draft, context);
  const policy = await context.store.load(planPolicy, projectId);
  await context.store.run(plan, new ReplaceDraft(planId, { ...outline, by, policy }, idOf(action)));
  return loadPlan(planId, context);
});

const proposeAmendment = handler(ProposeAmendment, async (action, context) => {
  const { planId, by, ...proposal } = action.data;
  const state = await (by ? planOfMember({ planId, by }, context) : loadState(planId, context));
  const { projectId } = state;
  const changes = await keepChanges(projectId, proposal.changes, context);
  if (changes.some((change) => 'step' in change)) {
    await requireDraftSize({ ...state, steps: stepsAfter(state, changes) }, context);
  }
  const reason = await keepText(projectId, proposal.reason, context);
  const policy = await context.store.load(planPolicy, projectId);
  await context.store.run(plan, new OpenAmendment(planId, { ...proposal, changes, reason, by, policy }, idOf(action)));
  return loadPlan(planId, context);
});

interface Scope {
  id: string;
  state: Plan;
  context: Context;
  keep: (text: string) => Promise<string>;
}

/** A member's order to a plan. */
const order = <M extends Message<Record<string, never>, string, { planId: string; by: string }>>(
  type: MessageClass<M>,
  toCommand: (data: M['data'], scope: Scope) => PlanCommand | Promise<PlanCommand>,
): Type =>
  handler<Message<Record<string, never>, string, M['data']>>(type, async (action, context) => {
    const state = await planOfMember(action.data, context);
    const keep = (text: string): Promise<string> => keepText(state.projectId, text, context);
    await context.store.run(plan, await toCommand(action.data, { id: idOf(action), state, context, keep }));
    return {};
  });

/** Named, so that it does not hold against a member who has taken the plan over meanwhile. */
const departedRequester = async ({ state: { projectId, requester }, context }: Scope): Promise<string | undefined> =>
  (await isMember(projectId, requester, context)) ? undefined : requester;

async function answerCheckpoint(data: AnswerCheckpoint['data'], scope: Scope): Promise<PlanCommand> {
  const { planId, answers, note, ...answer } = data;
  const { id, state, context, keep } = scope;
  const [step, live] = [findStep(state, data.stepId), findAttempt(state, data)];
  // Where this does not hold, the plan itself refuses, with the better reason.
  if (step && live?.status === 'waiting' && data.by === state.requester) {
    const { fields } = await readStep({ ...step, ...live.step }, context.texts);
    checkAnswers(fields, answers, data.approved);
  }
  const given = Object.keys(answers).length ? await keep(JSON.stringify(answers)) : undefined;
  return new CloseCheckpoint(planId, { ...answer, answers: given, note: note && (await keep(note)) }, id);
}

export const planActions = [
  draftPlan,
  revisePlan,
  proposeAmendment,
  order(AnswerCheckpoint, answerCheckpoint),
  order(ApprovePlan, (data, { id }) => new StartRun(data.planId, data, id)),
  order(StopPlan, (data, { id }) => new StopRun(data.planId, data, id)),
  order(RetryPlan, (data, { id }) => new RetryRun(data.planId, data, id)),
  order(ResolvePlanNote, (data, { id }) => new CloseNote(data.planId, data, id)),
  order(AskForRevision, async (data, scope) => {
    if (await departedRequester(scope)) {
      throw new Refusal(
        'requester-left',
        'Its requester has left. Take the plan over with Return to planning, in Slack.',
      );
    }
    return new OweRevision(data.planId, data, scope.id);
  }),
  order(AddPlanNote, async (data, { id, keep }) => {
    return new AttachNote(data.planId, { ...data, text: await keep(data.text) }, id);
  }),
  order(DecideAmendment, async ({ note, ...data }, { id, keep }) => {
    return new CloseAmendment(data.planId, { ...data, note: note && (await keep(note)) }, id);
  }),
  order(ReturnToPlanning, async ({ reason, ...data }, scope) => {
    const [text, departed] = [await scope.keep(reason), await departedRequester(scope)];
    return new ReopenDraft(data.planId, { ...data, text, departed }, scope.id);
  }),
  order(DiscardPlan, async (data, scope) => {
    return new DropPlan(data.planId, { ...data, departed: await departedRequester(scope) }, scope.id);
  }),
];
