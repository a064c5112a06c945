import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

export const SUBSCRIPTION_LIMITS = {
  perProject: 20,
  usualMinutes: 5,
  maxMinutes: 24 * 60,
  queryChars: 1000,
  promptChars: 3000,
  /** Checks that fail in a row before the member is told. */
  failures: 3,
  /** For one workflow or one issue. */
  tasksPerSubject: 3,
  subjectHours: 6,
  tasksPerHour: 12,
} as const;

export const SubscriptionKind = z.enum(['ci', 'github-issues', 'jira-issues', 'schedule']);
export type SubscriptionKind = z.infer<typeof SubscriptionKind>;

/** `connector` is a name, as in the project's config. */
const polled = z.object({ connector: z.string() });
export const SubscriptionSource = z.discriminatedUnion('kind', [
  polled.extend({ kind: z.literal('ci'), branch: z.string() }),
  polled.extend({ kind: z.literal('github-issues'), query: z.string() }),
  polled.extend({ kind: z.literal('jira-issues'), site: z.string(), query: z.string() }),
  z.object({ kind: z.literal('schedule'), prompt: z.string() }),
]);
export type SubscriptionSource = z.infer<typeof SubscriptionSource>;

const Timing = z.union([z.object({ minutes: z.number() }), z.object({ cron: z.string(), zone: z.string() })]);

/** One workflow, issue or schedule as a check found it. Its words are in `text`, if it is to become a task. */
const Sighting = z.object({
  subject: Id,
  version: Id,
  at: Time,
  isFine: z.boolean(),
  text: TextRef.optional(),
  /** A digest of an issue's title and description. */
  wording: Id.optional(),
  /** When each of a workflow's earlier runs failed. */
  overtaken: z.array(Time).optional(),
  /** The task whose agents may have made this change. It needs no other. */
  coveredBy: Id.optional(),
});
export type Sighting = z.infer<typeof Sighting>;

/** What such a text holds. `headline` and `detail` are the source's own words, and `title` is Adjutant's. */
export const Happening = z.object({
  title: z.string(),
  headline: z.string(),
  detail: z.string(),
  url: z.string().optional(),
  /** How many earlier failed runs its task covers too. */
  folded: z.number().optional(),
});
export type Happening = z.infer<typeof Happening>;

/** `busy`: a schedule's last task is still being worked on. */
const Hold = z.enum(['damped', 'cap', 'signed-out', 'busy']);
export type SubscriptionHold = z.infer<typeof Hold>;

/** `source` holds a `SubscriptionSource`, as JSON. `member` is who it runs as, and who its tasks are for. */
const definition = z.object({ projectId: Id, member: Id, source: TextRef, timing: Timing });
/** `partial`: the source has more than was read. */
const reading = z.object({ sightings: z.array(Sighting), partial: z.boolean() });
const now = z.object({ now: Time });
/** `after` is the subscription's `checks` when this one began, so of two at once only the first counts. */
const check = now.extend({ after: z.number() });
const mark = Sighting.pick({ subject: true, version: true, at: true, wording: true });
/** Without `by`, its member has left, or its project is deleted. */
const order = z.object({ by: Id.optional() });
const filed = z.object({ taskId: Id, text: TextRef });

export class OpenSubscription extends command('subscription.open', definition.extend({ ...now.shape, reading })) {}
export class RecordCheck extends command(
  'subscription.record-check',
  check.extend({ reading, hold: Hold.optional() }),
) {}
export class RecordFailedCheck extends command('subscription.record-failure', check.extend({ problem: z.string() })) {}
export class RecordSubscribedTask extends command('subscription.record-task', filed) {}
export class PauseSubscription extends command('subscription.pause', order) {}
export class ResumeSubscription extends command('subscription.resume', now.extend({ by: Id })) {}
export class CloseSubscription extends command('subscription.close', order) {}

/** `dueAt` is a schedule's next due time. It lies behind `nextAt` while it is held. */
const plan = z.object({ nextAt: Time.optional(), dueAt: Time.optional() });
/** `watched`: how many workflows or issues the last reading held. */
const standing = z.object({
  partial: z.boolean(),
  hold: Hold.optional(),
  waiting: z.number(),
  watched: z.number().optional(),
});

export const SubscriptionEvent = z.discriminatedUnion('type', [
  event('subscription.opened', definition.extend(plan.shape)),
  /** These need no task. Nor does anything unknown that last changed by `floor`. */
  event('subscription.noted', z.object({ marks: z.array(mark), floor: Time.optional() })),
  /** `earlier` is the last task about the same subject. */
  event('subscription.fired', filed.extend({ mark, at: Time, projectId: Id, member: Id, earlier: Id.optional() })),
  /** Events that get no task of their own: runs that a later one overtook, or a change that `coveredBy` may have made. */
  event('subscription.folded', z.object({ count: z.number(), coveredBy: Id.optional() })),
  event('subscription.checked', plan.extend({ ...standing.shape, at: Time })),
  event('subscription.held', z.object({ hold: Hold })),
  event('subscription.check-failed', z.object({ problem: z.string(), failures: z.number(), at: Time, nextAt: Time })),
  event('subscription.recovered', Nothing),
  event('subscription.task-filed', filed),
  event('subscription.paused', order),
  event('subscription.resumed', plan.extend({ by: Id })),
  event('subscription.closed', order),
]);
export type SubscriptionEvent = z.infer<typeof SubscriptionEvent>;

export const SubscriptionStatus = definition.extend({
  ...plan.shape,
  ...standing.shape,
  paused: order.optional(),
  checkedAt: Time.optional(),
  problem: z.string().optional(),
  failures: z.number(),
  tasks: z.number(),
  folded: z.number().optional(),
});
export type SubscriptionStatus = z.infer<typeof SubscriptionStatus>;

export const SubscriptionView = SubscriptionStatus.extend({
  id: Id,
  source: SubscriptionSource,
  timingInWords: z.string(),
});
export type SubscriptionView = z.infer<typeof SubscriptionView>;

export const SubscriptionField = z.enum(['connector', 'branch', 'site', 'query', 'minutes', 'prompt', 'cron', 'zone']);
export type SubscriptionField = z.infer<typeof SubscriptionField>;
/** As a person types them. */
export const SubscriptionFields = z.partialRecord(SubscriptionField, z.string().optional());
export type SubscriptionFields = z.infer<typeof SubscriptionFields>;

const asked = z.object({ subscriptionId: Id, by: Id });

/** Reads the source first, and is refused if that fails. A refusal about one field has the code `bad-<field>`. */
export class AddSubscription extends action(
  'subscription.add',
  asked.extend({ projectId: Id, kind: SubscriptionKind, fields: SubscriptionFields }),
  Nothing,
) {}
export const SubscriptionOrder = z.enum(['check', 'pause', 'resume', 'remove']);
export type SubscriptionOrder = z.infer<typeof SubscriptionOrder>;
/** For any member. Whoever resumes one becomes its member. */
export class OrderSubscription extends action(
  'subscription.order',
  asked.extend({ order: SubscriptionOrder }),
  Nothing,
) {}

/** It finds a removed one too. */
export class FindSubscription extends query('subscription.find', z.object({ id: Id }), SubscriptionView.optional()) {}
/** Oldest first. Refused unless `by` is a member. */
export class ListSubscriptions extends query(
  'subscription.list',
  z.object({ projectId: Id, by: Id }),
  z.array(SubscriptionView),
) {}
