import { AddSubscription, CloseSubscription, FindSubscription, ListSubscriptions, OpenSubscription } from '#contracts';
import { OrderSubscription, PauseSubscription, RecordSubscribedTask, Refusal, ResumeSubscription } from '#contracts';
import { SUBSCRIPTION_LIMITS, type SubscriptionStatus } from '#contracts';
import { idFrom, type ProjectView, type SubscriptionView } from '#contracts';
import { handler, handlersFor, Locks, type Context } from '#eventing';
import { keep } from '../config/project-file.js';
import { projectOfMember } from '../project/project.queries.js';
import { check, sourceOf } from './check.js';
import { sourceFrom, timingFrom } from './fields.js';
import { readSource } from './sources/read-source.js';
import { noSuchSubscription, subscription } from './subscription.js';
import { SubscriptionRow, SubscriptionRows } from './subscription.rows.js';
import { timingInWords } from './timing.js';

const { perProject } = SUBSCRIPTION_LIMITS;

type Wanted = Pick<SubscriptionView, 'source' | 'timing'>;

export const rowsOf = async (projectId: string, { get }: Context): Promise<SubscriptionRow[]> =>
  (await get(SubscriptionRows).current()).find(SubscriptionRow, { where: { projectId }, order: { sequence: 'ASC' } });

async function viewOf(id: string, state: SubscriptionStatus, context: Context): Promise<SubscriptionView | undefined> {
  const source = await sourceOf(state.source, context);
  return source && { ...state, id, source, timingInWords: timingInWords(state.timing) };
}

const listOf = async (projectId: string, context: Context): Promise<SubscriptionView[]> => {
  const views = (await rowsOf(projectId, context)).map(({ id, state }) => viewOf(id, state, context));
  return (await Promise.all(views)).filter((view) => view !== undefined);
};

/** Two that listen to one thing would make two tasks of each event. */
const gistOf = ({ source, timing }: Wanted): string =>
  JSON.stringify(Object.entries({ ...source, ...('cron' in timing && timing), connector: '' }).sort());

async function requireRoom(project: ProjectView, id: string, wanted: Wanted, context: Context): Promise<void> {
  const others = (await listOf(project.id, context)).filter((other) => other.id !== id);
  if (others.some((other) => gistOf(other) === gistOf(wanted))) {
    throw new Refusal('duplicate', `${project.name} already has this subscription.`);
  }
  if (others.length >= perProject) {
    throw new Refusal('too-many', `A project can have ${perProject} subscriptions. Remove one first.`);
  }
}

async function add({ data }: AddSubscription, context: Context): Promise<void> {
  const { subscriptionId: id, projectId, by: member, kind, fields } = data;
  const project = await projectOfMember(projectId, member, context);
  if (await context.store.load(subscription, id)) return;
  const wanted = { source: sourceFrom(kind, fields), timing: timingFrom(kind, fields) };
  await requireRoom(project, id, wanted, context);
  const now = new Date().toISOString();
  const reading = await readSource({ ...wanted, id, project, member, now }, context);
  const source = await keep(projectId, JSON.stringify(wanted.source), context);
  const opening = { projectId, member, source, timing: wanted.timing, now, reading };
  // Another may have been added while the source was read, by any process.
  await context.get(Locks).hold(idFrom('subscriptions', projectId), async () => {
    await requireRoom(project, id, wanted, context);
    await context.store.run(subscription, new OpenSubscription(id, opening));
  });
}

export const subscriptionHandlers = [
  ...handlersFor(subscription, [PauseSubscription, CloseSubscription, RecordSubscribedTask]),

  handler(AddSubscription, async (action, context) => {
    await add(action, context);
    return {};
  }),

  handler(OrderSubscription, async ({ data: { subscriptionId: id, by, order } }, context) => {
    const { store } = context;
    const state = await store.load(subscription, id);
    if (!state) throw noSuchSubscription();
    await projectOfMember(state.projectId, by, context);
    if (order === 'remove') await store.run(subscription, new CloseSubscription(id, { by }));
    if (order === 'pause') await store.run(subscription, new PauseSubscription(id, { by }));
    if (order === 'resume') {
      await store.run(subscription, new ResumeSubscription(id, { by, now: new Date().toISOString() }));
    }
    if (order === 'check' || (order === 'resume' && 'minutes' in state.timing)) await check(id, context);
    return {};
  }),

  handler(FindSubscription, async ({ data: { id } }, context) => {
    const state = await context.store.load(subscription, id);
    return state && viewOf(id, state, context);
  }),

  handler(ListSubscriptions, async ({ data: { projectId, by } }, context) => {
    await projectOfMember(projectId, by, context);
    return listOf(projectId, context);
  }),
];
