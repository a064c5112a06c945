import { CheckCaps, CloseSubscription, FindPerson, FindProject, FindTask, IsOutsider, MayUseApp } from '#contracts';
import { PauseSubscription, RecordCheck, RecordFailedCheck, Refusal, SubscriptionSource } from '#contracts';
import type { ProjectView, SubscriptionHold } from '#contracts';
import type { Context } from '#eventing';
import { clip, logger } from '#platform';
import { keep } from '../config/project-file.js';
import { taskCovering } from './own-changes.js';
import { readSource } from './sources/read-source.js';
import { isWithin, type Subscription } from './state.js';
import { subscription } from './subscription.js';
import { overtakenOf, triage } from './triage.js';

const log = logger('subscriptions');

const PROBLEM_CHARS = 400;

/** Nothing once its project's texts are purged. */
export async function sourceOf(ref: string, { texts }: Context): Promise<SubscriptionSource | undefined> {
  const text = await texts.find(ref);
  return text === undefined ? undefined : SubscriptionSource.parse(JSON.parse(text));
}

/** A task that could only wait is not made, so none pile up. */
async function holdOf(state: Subscription, now: string, { send }: Context): Promise<SubscriptionHold | undefined> {
  const { member: personId, projectId, timing, memory } = state;
  const last = 'cron' in timing ? memory?.marks[0] : undefined;
  if (last?.taskId) {
    const status = (await send(new FindTask({ id: last.taskId })))?.status;
    const isBeingFiled = !status && isWithin(1, last.at, now);
    if (isBeingFiled || status === 'open' || status === 'in_progress') return 'busy';
  }
  if (!(await send(new FindPerson({ id: personId })))?.github) return 'signed-out';
  return (await send(new CheckCaps({ personId, projectId }))) && 'cap';
}

async function look(id: string, state: Subscription, project: ProjectView, context: Context): Promise<RecordCheck> {
  const source = await sourceOf(state.source, context);
  if (!source) throw new Refusal('unreadable', 'What it listens to is no longer stored. Remove it, and add it again.');
  const now = new Date().toISOString();
  const { sightings, partial } = await readSource({ ...state, id, project, source, now, since: state.readAt }, context);
  for (const one of sightings) one.coveredBy = await taskCovering(one, state.memory, context);
  const { due } = triage(state, sightings, now);
  const hold = due.length ? await holdOf(state, now, context) : undefined;
  for (const one of hold ? [] : due) {
    const happening = { ...one.happening, folded: overtakenOf(one, state.memory) };
    one.text = await keep(project.id, JSON.stringify(happening), context);
  }
  return new RecordCheck(id, { now, after: state.checks, hold, reading: { sightings, partial } });
}

export async function check(id: string, context: Context): Promise<void> {
  const { send, store } = context;
  const state = await store.load(subscription, id);
  if (!state?.nextAt) return;
  const { projectId, member: personId, checks: after } = state;
  const project = await send(new FindProject({ id: projectId }));
  if (!project) return void (await store.run(subscription, new CloseSubscription(id, {})));
  if ((await send(new IsOutsider({ projectId, personId }))) || !(await send(new MayUseApp({ personId })))) {
    return void (await store.run(subscription, new PauseSubscription(id, {})));
  }
  const outcome = await look(id, state, project, context).catch((error: unknown) => {
    if (!(error instanceof Refusal)) log.warn({ id, err: error }, 'A check failed');
    const cause = error instanceof Refusal ? error.message : 'Adjutant could not make the check. Its log says why.';
    // PostgreSQL would refuse a NUL or half a character.
    const problem = clip(cause.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' '), PROBLEM_CHARS);
    return new RecordFailedCheck(id, { now: new Date().toISOString(), after, problem });
  });
  await store.run(subscription, outcome);
}
