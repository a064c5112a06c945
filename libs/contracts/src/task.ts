import { z } from 'zod';
import { ProjectCommands } from './config-keys.js';
import { FollowThrough, FollowThroughEvent } from './follow-through.js';
import { Id, idFrom, Repo, Sha, TextRef, Time, Title } from './ids.js';
import { GitHubPlace, IssueAddress } from './issue.js';
import { JOB_STEER_EVENTS, JobSteer } from './job-steer.js';
import { action, command, event, Nothing, query } from './message.js';
import { TaskHoldEvent, TaskInPlan, TaskStep } from './plan-step.js';
import { StartingPoint } from './starting-point.js';
import { TaskGitHubEvent, TaskOnGitHub } from './task-github.js';
import { TaskOrderEvent, TaskOrders } from './task-orders.js';
import { StackChoice } from './template.js';
import { JobKind, Thread, TurnOutcome, type Turn } from './turn.js';

export const TaskStatus = z.enum(['open', 'in_progress', 'needs_input', 'done', 'merged', 'abandoned']);
export type TaskStatus = z.infer<typeof TaskStatus>;

/** Done is not among them, since a push reopens it. */
export const FINAL_STATUSES: TaskStatus[] = ['merged', 'abandoned'];
export const isFinal = (status: TaskStatus): boolean => FINAL_STATUSES.includes(status);
export const isClosed = (status: TaskStatus): boolean => status === 'done' || isFinal(status);

export const Acceptance = z.string().trim().min(1).max(2000);
export const Question = z.string().trim().min(1).max(2000);
/** Names a question, so that an answer can say which it is for. */
export const questionIdOf = (question: string): string => idFrom('question', question);
export const LongText = z.string().trim().min(1).max(100_000);

const filing = z.object({
  projectId: Id,
  title: Title,
  /** Longer than an `Acceptance`, since a plan's step brings up to ten conditions. */
  acceptance: z.string().trim().min(1).max(5100).optional(),
  requester: Id,
  /** The Slack thread it was asked in, which gets its card. Without one the card goes to the project's channel. */
  thread: Thread.optional(),
  /** The coordinator's conversation that carries it on. */
  conversationId: Id,
  /** Those already spent on the task that it was split from. */
  automaticSteps: z.number().int().optional(),
  /** Lists of attachments, filed under the project, which its jobs get. */
  files: z.array(TextRef).optional(),
  startsFrom: StartingPoint.optional(),
  step: TaskStep.optional(),
  /** Where on GitHub it was asked for. Its coordinator answers there. */
  issue: GitHubPlace.optional(),
});
const opening = filing.extend({
  number: z.number(),
  repo: Repo,
  branch: z.string(),
  detail: TextRef,
  /** The thread it was asked in already had a task, so its card starts another in that channel. */
  apart: z.boolean().optional(),
});

const dispatch = z.object({
  jobId: Id,
  kind: JobKind,
  /** The member whose turn sent it out, who answers its cards. */
  requester: Id,
  instructions: TextRef.optional(),
  /** The project's config at that moment. `configOfJob` reads it. */
  config: TextRef.optional(),
  /** Only a job with no `config` has them here. */
  commands: ProjectCommands.optional(),
  /** The project file's name, if it was invalid and so left out of the config. */
  invalidFile: z.string().optional(),
  /** The names of the config's secrets that had no value. */
  missingSecrets: z.array(z.string()).optional(),
  places: z.number().int().min(1),
  stack: StackChoice.optional(),
  /** The commit a verifier checks. */
  sha: Sha.optional(),
});

export const JobOutcome = z.object({
  status: z.enum(['finished', 'blocked', 'failed', 'stopped']),
  reason: z.string().optional(),
});
export type JobOutcome = z.infer<typeof JobOutcome>;

export const Job = dispatch.extend({
  status: z.enum(['queued', 'working', 'waiting', ...JobOutcome.shape.status.options]),
  reason: z.string().optional(),
  /** Its turns, oldest first. The last is the one queued or running. */
  runIds: z.array(Id),
  /** What its next turn must be told. */
  notes: z.array(z.string()),
  /** The notes that only name a text: a person's words, which stay out of the log. */
  replies: z.array(TextRef).optional(),
  /** Its cards whose outcome it has yet to hear. */
  waitsOn: z.array(Id),
  /** What its last turn was told. */
  told: z.array(z.string()).optional(),
  /** It waits for a daily cap to be lifted. */
  paused: z.boolean().optional(),
  /** How many of its first turns were paused or lost before they started. */
  falseStarts: z.number().optional(),
  /** The replies in the task's thread that it has yet to read. */
  steers: z.array(JobSteer).optional(),
  steered: z.boolean().optional(),
  /** A push landed on the task's branch while it was open. */
  pushed: z.boolean().optional(),
  /** How often it has gone on after losing its computer. */
  recoveries: z.number().optional(),
  /** The pull request has moved, or may have, since this verifier's commit was pinned. */
  overtaken: z.boolean().optional(),
});
export type Job = z.infer<typeof Job>;

const pullRequest = z.object({ number: z.number(), url: z.url(), sha: Sha });
const report = z.object({
  jobId: Id,
  result: z.enum(['pass', 'issues', 'blocked']),
  summary: z.string().trim().min(1).max(2000),
  report: TextRef.optional(),
  /** Holds `Findings`, as JSON. */
  findings: TextRef.optional(),
  /** `screenshotBlob` says where each is. */
  screenshots: z.array(Id).optional(),
});
export const Verdict = report.extend({ sha: Sha });
export type Verdict = z.infer<typeof Verdict>;

const card = z.object({ approvalId: Id });
const cardClosing = card.extend({
  resume: z.object({ jobId: Id, note: z.string(), reply: TextRef.optional() }).optional(),
});
/** `unanswered`: it is not on GitHub, but an attempt may have been sent that GitHub never answered. */
const landingEnd = card.extend({ landed: z.boolean(), sha: Sha.optional(), unanswered: z.boolean().optional() });
const failedPush = z.object({ reason: z.string().max(500) });
/** The head that GitHub showed, with the count of landings and the pull request as they stood before anyone looked. */
const look = z.object({ sha: Sha, landingsBegun: z.number(), before: pullRequest.optional() });
export type Look = z.infer<typeof look>;
/** `askedIn`: the question comes from a conversation on GitHub, so it may be posted there. */
const statusChange = z.object({ status: TaskStatus, question: Question.optional(), askedIn: GitHubPlace.optional() });
/** `askedAt` is when a person wrote the message that led to it, if one did. */
const statusOrder = statusChange.extend({ askedAt: Time.optional() });
/** `at` is when it was looked at, from which a wait for checks is timed. */
const lookForDone = look.extend({ at: Time.optional() });
const step = z.object({ turnId: Id });
const run = z.object({ jobId: Id, runId: Id });
const answer = step.extend({ answer: TextRef, by: Id });
const revisit = z.object({ revisitAt: Time.optional(), by: Id });
const takeover = filing.pick({ requester: true, thread: true }).extend({ conversationId: Id.optional() });
/** `project` is the name it had. `issue` is where the task was asked for, if on GitHub. */
const projectEnd = z.object({ project: z.string(), issue: IssueAddress.optional() });

/** Someone whose request the task already covered, and the thread in which they asked. */
export const Follower = z.object({
  personId: Id,
  thread: Thread.optional(),
  /** They had the task, until it was reassigned. */
  handedOn: z.boolean().optional(),
});
export type Follower = z.infer<typeof Follower>;
export const followerKey = ({ personId, thread }: Follower): string =>
  idFrom(personId, thread?.channel ?? '', thread?.ts ?? '');

export class OpenTask extends command('task.open', opening) {}
export class AddDetail extends command('task.add-detail', z.object({ detail: TextRef })) {}
export class Retitle extends command('task.retitle', z.object({ title: Title })) {}
export class SetStatus extends command('task.set-status', statusOrder.extend({ seen: lookForDone.optional() })) {}
/** `unattended`: no coordinator asked, so one must be woken if this reopens the task. */
export class ObserveHead extends command('task.observe-head', look.extend({ unattended: z.boolean().optional() })) {}
export class AddJob extends command('task.add-job', dispatch.extend({ seen: look.optional() })) {}
export class StartRun extends command('task.start-run', z.object({ runId: Id })) {}
export class EndRun extends command(
  'task.end-run',
  run.extend({ outcome: TurnOutcome, uncollectedCards: z.array(Id) }),
) {}
/** For a job that a daily cap paused in this run. */
export class ResumeJob extends command('task.resume-job', z.object({ runId: Id })) {}
export class StopJob extends command('task.stop-job', Nothing) {}
export class ReportVerdict extends command('task.report-verdict', report) {}
export class OpenCard extends command('task.open-card', card) {}
/**
 * `resume` is given for any card of a job's. It is `collected` when the call that asked took the outcome.
 * `coordinator` is given for a card of the coordinator's, which either `goes-on` with the outcome or was `stopped`.
 */
export class CloseCard extends command(
  'task.close-card',
  cardClosing.extend({
    collected: z.boolean().default(false),
    withdrawn: z.boolean().default(false),
    coordinator: z.enum(['goes-on', 'stopped']).optional(),
  }),
) {}
/** The coordinator is about to get a turn for this task. */
export class AwaitStep extends command('task.await-step', step) {}
/** `answered`: the turn gave an answer on GitHub. */
export class EndStep extends command(
  'task.end-step',
  step.extend({ answered: z.boolean().optional(), outcome: TurnOutcome }),
) {}
/** Comes before any push to the task's branch. Refused once the task is merged or abandoned. */
export class BeginLanding extends command('task.begin-landing', card) {}
/** Comes only once it is known whether the push landed. `sha` is the new head, absent when the branch was deleted. */
export class EndLanding extends command('task.end-landing', landingEnd) {}
/** An engineer's push did not reach GitHub, and nobody declined it. */
export class NoteFailedPush extends command('task.note-failed-push', failedPush) {}
export class LinkPullRequest extends command('task.link-pull-request', pullRequest) {}
/** For someone who is no longer a member. `owner` is the workspace's, who minds a task that is left with nobody. */
export class DropMember extends command('task.drop-member', z.object({ personId: Id, owner: Id })) {}
export class RecordTaskAnswer extends command('task.record-answer', answer.extend({ questionId: Id })) {}
export class SetRevisit extends command('task.set-revisit', revisit) {}
export class TakeOverTask extends command('task.take-over', takeover) {}
export class JoinTask extends command('task.join', z.object({ followers: z.array(Follower) })) {}
export class CloseWithProject extends command('task.close-with-project', projectEnd) {}

export const TaskEvent = z.discriminatedUnion('type', [
  event('task.opened', opening),
  event('task.detail-added', z.object({ detail: TextRef })),
  event('task.retitled', z.object({ title: Title })),
  event('task.status-changed', statusChange),
  event('task.job-added', dispatch),
  event('task.run-queued', run.extend({ projectId: Id, places: z.number(), resumed: z.boolean() })),
  event('task.run-started', run.extend({ notes: z.array(z.string()) })),
  event('task.run-ended', run.extend({ projectId: Id, waitsOn: z.array(Id) })),
  event('task.job-parked', z.object({ jobId: Id })),
  event('task.job-paused', z.object({ jobId: Id, unstarted: z.boolean() })),
  event('task.job-interrupted', z.object({ jobId: Id, attempt: z.number(), unstarted: z.boolean() })),
  ...JOB_STEER_EVENTS,
  event('task.job-ended', z.object({ jobId: Id, outcome: JobOutcome })),
  event('task.verdict-reported', Verdict),
  event('task.card-opened', card),
  event('task.card-closed', cardClosing),
  event('task.landing-begun', card),
  event('task.landing-ended', landingEnd),
  event('task.push-failed', failedPush),
  event('task.pull-request-linked', pullRequest),
  event('task.head-moved', z.object({ sha: Sha })),
  event('task.orphaned', z.object({ requester: Id, conversationId: Id.optional() })),
  event('task.taken-over', takeover),
  event('task.joined', Follower),
  event('task.answered', answer.extend({ question: Question })),
  event('task.revisit-set', revisit),
  /** `cutShort`: it was still open, and is abandoned. */
  event('task.project-deleted', projectEnd.extend({ cutShort: z.boolean() })),
  /** The coordinator is owed exactly one turn. Without a job, the cause is someone else's card or pull request. */
  event('task.step-due', step.extend({ jobId: Id.optional() })),
  event('task.step-awaited', step),
  event('task.step-ended', step),
  ...TaskOrderEvent.options,
  ...TaskGitHubEvent.options,
  ...FollowThroughEvent.options,
  ...TaskHoldEvent.options,
]);
export type TaskEvent = z.infer<typeof TaskEvent>;

export const Task = opening.omit({ detail: true }).extend({
  ...TaskOrders.shape,
  ...TaskOnGitHub.shape,
  ...FollowThrough.shape,
  ...TaskInPlan.shape,
  details: z.array(TextRef),
  status: TaskStatus,
  question: z.string().optional(),
  jobs: z.array(Job),
  openCards: z.array(Id),
  closedCards: z.array(Id),
  openLandings: z.array(Id),
  landingsBegun: z.number(),
  pullRequest: pullRequest.optional(),
  /** Why the engineer's last push failed, until one lands. Its disk may hold the only copy of those commits. */
  unpushed: failedPush.optional(),
  verdict: Verdict.optional(),
  automaticSteps: z.number(),
  /** Its requester has left. The workspace's owner stands in to be told, and nothing runs until a member takes it. */
  orphaned: z.boolean().optional(),
  /** It is kept out of Needs you until then, or until its status changes. */
  revisitAt: Time.optional(),
  followers: z.array(Follower).optional(),
  /** How often it has changed hands. Each time it gets a new card. */
  moves: z.number().optional(),
  /** The coordinator's turns for this task that have yet to end. */
  openSteps: z.array(Id),
  /** The name of its project, once that is deleted. Nothing reopens it then. */
  deletedProject: z.string().optional(),
});
export type Task = z.infer<typeof Task>;

export const TaskStage = z.enum([
  'accepted',
  'working',
  'needs-input',
  'held',
  'pull-request-opened',
  'verified',
  'done',
  'merged',
  'abandoned',
]);
export type TaskStage = z.infer<typeof TaskStage>;

export const STAGE_LABELS: Record<TaskStage, string> = {
  accepted: 'Accepted',
  working: 'Working',
  'needs-input': 'Needs your input',
  held: 'On hold',
  'pull-request-opened': 'Pull request opened',
  verified: 'Verified',
  done: 'Done',
  merged: 'Merged',
  abandoned: 'Abandoned',
};

export const TaskView = Task.extend({ id: Id, stage: TaskStage, verdictIsStale: z.boolean() });
export type TaskView = z.infer<typeof TaskView>;

export const TaskSummary = TaskView.pick({
  id: true,
  projectId: true,
  number: true,
  title: true,
  status: true,
  stage: true,
  question: true,
  requester: true,
  pullRequest: true,
  moves: true,
  priority: true,
  override: true,
  readiness: true,
  revisitAt: true,
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** A task's engineers share a computer and a session, so a fix round starts where the last one ended. */
export const seatOf = (taskId: string, { kind, jobId }: Pick<Job, 'kind' | 'jobId'>): string =>
  kind === 'engineer' ? `engineer-${taskId}` : `verifier-${jobId}`;

export const jobTurn = ({ id: taskId, projectId, issue }: TaskView, job: Job, runId: string): Turn => ({
  id: runId,
  conversationId: seatOf(taskId, job),
  agent: { kind: job.kind, projectId, taskId, jobId: job.jobId, resumed: runId !== job.runIds[job.falseStarts ?? 0] },
  computerId: seatOf(taskId, job),
  requester: job.requester,
  prompt: `${projectId}.${runId}`,
  audience: { kind: 'task', taskId },
  ...(issue && { github: issue }),
});

export class FileTask extends action('task.file', filing.extend({ taskId: Id, detail: LongText }), TaskView) {}
/** Reads the pull request on GitHub when the status asked for is done. While its checks run, the task is `awaiting`. */
export class UpdateTask extends action(
  'task.update',
  z.object({
    taskId: Id,
    title: Title.optional(),
    detail: LongText.optional(),
    status: TaskStatus.exclude(['merged']).optional(),
    askedAt: statusOrder.shape.askedAt,
    askedIn: statusOrder.shape.askedIn,
    question: Question.optional(),
  }),
  TaskView,
) {}
/** Pins the project's config, and for a verifier the pull request's head. */
export class DispatchJob extends action(
  'task.dispatch-job',
  z.object({ taskId: Id, jobId: Id, kind: JobKind, requester: Id, instructions: LongText.optional() }),
  TaskView,
) {}
/** GitHub says that a branch has moved. If it is a task's, its head is read again. */
export class NoticeBranchMoved extends action(
  'task.notice-branch-moved',
  z.object({ repo: Repo, branch: z.string() }),
  Nothing,
) {}
/** Gives an orphaned task to this member. Any other task stays as it is. */
export class CarryOnTask extends action('task.carry-on', takeover.extend({ taskId: Id }), Nothing) {}

export class FindTask extends query(
  'task.find',
  z.union([
    z.object({ id: Id }),
    z.object({ projectId: Id, number: z.number().int() }),
    z.object({ repo: Repo, branch: z.string() }),
    z.object({ thread: Thread }),
  ]),
  TaskView.optional(),
) {}
/** Newest first, a hundred at most. */
export class ListTasks extends query(
  'task.list',
  z.object({
    projectId: Id.optional(),
    requester: Id.optional(),
    statuses: z.array(TaskStatus).optional(),
    beforeNumber: z.number().int().optional(),
  }),
  z.array(TaskSummary),
) {}
