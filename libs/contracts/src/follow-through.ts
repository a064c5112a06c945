import { z } from 'zod';
import { Id, Repo, Sha, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

/** The name of the check run that carries a verdict. Branch protection requires it by this name. */
export const VERDICT_CHECK = 'Adjutant verifier';

/** A check run, a commit status, or a workflow that no run stands for. Whoever wrote the check chose its name. */
export const Check = z.object({
  kind: z.enum(['run', 'status', 'workflow']),
  id: z.number(),
  name: z.string(),
  state: z.enum(['running', 'passed', 'failed']),
});
export type Check = z.infer<typeof Check>;

/** `partial`: the app may not read one kind of check, or either. */
export const CommitChecks = z.object({ checks: z.array(Check), partial: z.boolean() });
export type CommitChecks = z.infer<typeof CommitChecks>;

/** What GitHub last said of one head. `expected`: it has no check yet, and is too new to say that it gets none. */
export const Readiness = z.object({
  sha: Sha,
  checks: z.enum(['expected', 'running', 'failed', 'passed', 'none']),
  /** The first few of those that have failed, or else of those that still run. */
  names: z.array(z.string()),
  partial: z.boolean().optional(),
  merge: z.enum(['clean', 'conflict', 'unknown']),
  base: z.string(),
  firstSeenAt: Time,
});
export type Readiness = z.infer<typeof Readiness>;

/** A reason to go back to work. It counts once for each `key`, and the next engineer is given its `note` as it is. */
const reason = z.object({ key: Id, cause: z.enum(['review', 'check', 'conflict']), note: TextRef });
/** `sha`: it is about that head alone. `jobId`: the engineer that got it. */
export const Feedback = reason.extend({
  sha: Sha.optional(),
  jobId: Id.optional(),
  /** The coordinator has had a turn for it. */
  announced: z.boolean().optional(),
  /** A member marked the task done before any engineer got it. */
  waived: z.boolean().optional(),
});
export type Feedback = z.infer<typeof Feedback>;

const CAUSES = { review: 'a review', check: 'a failed check', conflict: 'a conflict' };

export const causesOf = (feedback: Feedback[]): string =>
  [...new Set(feedback.map(({ cause }) => CAUSES[cause]))].join(' and ');

/** `then`: whether done follows by itself, or the coordinator gets a turn. `overdue`: a person has been asked. */
const wait = z.object({ then: z.enum(['done', 'step']), since: Time, overdue: z.boolean().optional() });
const ending = z.object({
  number: z.number(),
  state: z.enum(['merged', 'closed']),
  sha: Sha,
  /** A GitHub login. */
  mergedBy: z.string().optional(),
});
/** `refused` is GitHub's reason for not taking it. */
const publication = z.object({ jobId: Id, sha: Sha, refused: z.string().max(500).optional() });

/** The one way back to work: it reopens a done task, and past the limit on rounds asks a person. */
export class SendBack extends command('task.send-back', reason) {}
export class ObserveReadiness extends command(
  'task.observe-readiness',
  z.object({
    readiness: Readiness,
    reasons: z.array(reason),
    /** The task's counts from before GitHub was read. */
    before: z.object({ number: z.number(), landingsBegun: z.number(), readings: z.number() }),
    at: Time,
    patienceSeconds: z.number(),
    /** GitHub could not be read, so `readiness` is only what it last said. */
    unread: z.boolean().optional(),
  }),
) {}
export class EndPullRequest extends command('task.end-pull-request', ending) {}
export class RecordVerdictCheck extends command('task.record-verdict-check', publication) {}

export const FollowThroughEvent = z.discriminatedUnion('type', [
  event('task.sent-back', reason.extend({ sha: Sha.optional() })),
  event('task.readiness-changed', Readiness),
  event('task.checks-awaited', wait),
  event('task.checks-settled', Nothing),
  event('task.pull-request-ended', ending),
  event('task.verdict-published', publication),
]);
export type FollowThroughEvent = z.infer<typeof FollowThroughEvent>;

/** What those events add to a task. */
export const FollowThrough = z.object({
  feedback: z.array(Feedback).optional(),
  /** Engineers sent out with feedback since a person was last asked about the limit. */
  rounds: z.number().optional(),
  /** The coordinator's turns that were open when that was asked. */
  askedDuring: z.array(Id).optional(),
  /** Automatic steps from before the latest round or outside push, which no longer count. */
  stepsForgiven: z.number().optional(),
  readiness: Readiness.optional(),
  /** How often `readiness` has changed. */
  readings: z.number().optional(),
  awaiting: wait.optional(),
  ending: ending.optional(),
  verdictCheck: publication.optional(),
});

/** Reads a task's pull request on GitHub, and acts on its state, head, checks and conflict. */
export class WatchPullRequest extends action('task.watch-pull-request', z.object({ taskId: Id }), Nothing) {}

/** `waitingSince`: GitHub has more to say of it. */
export const WatchedTask = z.object({
  id: Id,
  number: z.number(),
  branch: z.string(),
  base: z.string().optional(),
  sha: Sha,
  waitingSince: Time.optional(),
});
export type WatchedTask = z.infer<typeof WatchedTask>;

/** Tasks whose pull request is not known to have ended. */
export class ListWatchedTasks extends query(
  'task.list-watched',
  z.object({ repo: Repo.optional() }),
  z.array(WatchedTask),
) {}

/** `mergeable` is absent while GitHub works it out. */
export const PullState = ending.extend({
  state: z.enum(['open', 'merged', 'closed']),
  base: z.string(),
  mergeable: z.boolean().optional(),
});
export type PullState = z.infer<typeof PullState>;
export class ReadPullState extends query(
  'github.pull-state',
  z.object({ repo: Repo, number: z.number() }),
  PullState,
) {}

/** Without the verdict's own. */
export class ReadChecks extends query('github.checks', z.object({ repo: Repo, sha: Sha }), CommitChecks) {}
/** The end of what a check printed, or as much as GitHub will say of it. */
export class ReadCheckLog extends query(
  'github.check-log',
  z.object({ repo: Repo, sha: Sha, check: Check }),
  z.string(),
) {}
