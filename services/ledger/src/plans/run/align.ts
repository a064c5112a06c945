import { randomUUID } from 'node:crypto';
import { AddDetail, HoldTask, idFrom, isClosed, IsOutsider, ObserveStep, ReleaseTask } from '#contracts';
import { RetireTask, type PlanView, type Task } from '#contracts';
import type { Context } from '#eventing';
import { KeyedQueue } from '#platform';
import { task } from '../../task/task.js';
import { loadPlan } from '../load-plan.js';
import { isFinished } from '../state.js';
import { amendmentNews, planOutcome, stepGoesOn } from './release-notes.js';
import { startStep } from './start-step.js';
import { holdOnOrigin, holdOnStep, isNews, progressOf, whyUnwanted, workOf, type Work } from './wanted.js';

/*
 * Each order here depends on how things stand now, so it has an id of its own: a repeat of its cause must be decided
 * afresh. The aggregates make a repeat harmless.
 */

/** A plan's events and its tasks' arrive side by side, and an older reading must not undo a newer one's work. */
const plans = new KeyedQueue();

async function release(plan: PlanView, taskId: string, words: string, context: Context): Promise<void> {
  const { id: planId, projectId, requester } = plan;
  const note = await context.texts.put(projectId, idFrom('release', taskId, words), words);
  const heir = (await context.send(new IsOutsider({ projectId, personId: requester }))) ? undefined : requester;
  await context.store.run(task, new ReleaseTask(taskId, { planId, note, heir }, randomUUID()));
}

async function releaseStep(plan: PlanView, taskId: string, { number }: Task, context: Context): Promise<void> {
  const news = await amendmentNews(plan, taskId, context.texts);
  if (news) {
    // Or the next engineer would not know, and would propose it again.
    const detail = await context.texts.put(plan.projectId, idFrom(taskId, news), news);
    await context.store.run(task, new AddDetail(taskId, { detail }, randomUUID()));
  }
  await release(plan, taskId, stepGoesOn(plan, number, news), context);
}

async function alignStep(plan: PlanView, work: Work, context: Context): Promise<void> {
  const { send, store } = context;
  const { step, attempt, taskId } = work;
  const state = await store.load(task, taskId);
  const why = whyUnwanted(plan, attempt);
  const progress = state && !why ? progressOf(state) : undefined;
  if (progress && isNews(progress, attempt)) {
    await send(new ObserveStep(plan.id, { stepId: step.id, attempt: attempt.attempt, ...progress }, randomUUID()));
  }
  if (state && isClosed(state.status)) return;

  // A result that was kept may still come back for a review, and then goes on as any task.
  if (why && !isFinished(attempt)) {
    if (state) await store.run(task, new RetireTask(taskId, { why }, randomUUID()));
    return;
  }
  const hold = why ? undefined : holdOnStep(plan, taskId);
  if (hold) {
    if (state) await store.run(task, new HoldTask(taskId, hold, randomUUID()));
    return;
  }
  if (state?.held?.planId === plan.id) await releaseStep(plan, taskId, state, context);
  if (!why && !progress && attempt.status === 'running') await startStep(plan, work, context);
}

async function alignOrigin(plan: PlanView, taskId: string, context: Context): Promise<void> {
  const state = await context.store.load(task, taskId);
  const hold = holdOnOrigin(plan);
  if (state && hold) await context.store.run(task, new HoldTask(taskId, hold, randomUUID()));
  else if (state?.held?.planId === plan.id) await release(plan, taskId, planOutcome(plan), context);
}

/**
 * Brings the chosen attempts and their tasks into line with each other, and the task that the plan is for. The plan
 * is read again for each, so that a stop also halts a long row of starts.
 */
export async function align(planId: string, isChosen: (work: Work) => boolean, context: Context): Promise<void> {
  const chosen = await plans.run(planId, async () => {
    const plan = await loadPlan(planId, context);
    if (plan.forTask) await alignOrigin(plan, plan.forTask, context);
    return workOf(plan).filter(isChosen);
  });
  for (const { taskId } of chosen) {
    await plans.run(planId, async () => {
      const plan = await loadPlan(planId, context);
      const work = workOf(plan).find((one) => one.taskId === taskId);
      if (work) await alignStep(plan, work, context);
    });
  }
}
