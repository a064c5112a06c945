import { z } from 'zod';
import { ConnectorAuth } from './connector.js';
import { Id, idFrom, Repo, Sha, TextRef, Time } from './ids.js';
import { command, event, Nothing, query } from './message.js';
import { Driver } from './screen.js';
import { Turn } from './turn.js';

export const RefUpdate = z.object({
  ref: z.string().max(300),
  /** Absent when the ref is created. */
  from: Sha.optional(),
  /** Absent when the ref is deleted. */
  to: Sha.optional(),
  rewritesHistory: z.boolean(),
  /** The task whose branch this is. */
  taskId: Id.optional(),
});
export type RefUpdate = z.infer<typeof RefUpdate>;

export const Push = z.object({
  kind: z.literal('push'),
  repo: Repo,
  refs: z.array(RefUpdate).min(1).max(20),
  /** The lists are cut to their first entries; the counts are whole. */
  commits: z.array(z.object({ sha: Sha, subject: z.string().max(200) })).max(30),
  commitCount: z.number(),
  files: z.array(z.object({ path: z.string().max(300), added: z.number(), removed: z.number() })).max(40),
  fileCount: z.number(),
  added: z.number(),
  removed: z.number(),
  sensitivePaths: z.array(z.string().max(300)).max(20),
  /** The manifests and lock files that it changes. */
  dependencyPaths: z.array(z.string().max(300)).max(10).optional(),
  /** The pull requests of the plan's steps that it builds on. Their commits and files are not counted here. */
  buildsOn: z.array(z.number()).optional(),
  /** Named only when it is among the refs. */
  defaultBranch: z.string().max(300).optional(),
  /** The held objects, in the object store. */
  blob: z.string().optional(),
});
export type Push = z.infer<typeof Push>;

export const DraftPullRequest = z.object({
  kind: z.literal('pull-request'),
  repo: Repo,
  head: z.string().max(300),
  base: z.string().max(300),
  sha: Sha,
  title: z.string().min(1).max(256),
  body: TextRef,
  taskId: Id.optional(),
});
export type DraftPullRequest = z.infer<typeof DraftPullRequest>;

/** `questions` names their JSON. */
export const Asking = z.object({ kind: z.literal('question'), questions: TextRef, taskId: Id.optional() });
export type Asking = z.infer<typeof Asking>;

/** Something that the agent does itself once it is allowed to. `digest` binds the answer to exactly that. */
export const Call = z.object({
  kind: z.literal('call'),
  what: z.enum(['command', 'edit', 'tool']),
  title: z.string().min(1).max(256),
  detail: TextRef,
  /** The call as the agent is told to make it again. */
  repeat: TextRef.optional(),
  digest: z.string().min(1).max(100),
  /** Set for a connector's tool, which `title` then names. */
  connector: z.object({ title: z.string(), auth: ConnectorAuth }).optional(),
  taskId: Id.optional(),
});
export type Call = z.infer<typeof Call>;

/** The agent asks a person to take control of its screen. */
export const TakeOver = z.object({ kind: z.literal('take-over'), reason: TextRef, taskId: Id.optional() });
export type TakeOver = z.infer<typeof TakeOver>;

/** The agent's next action waits for a person who has control of its screen. Nobody is asked anything. */
export const ScreenWait = z.object({ kind: z.literal('screen-wait'), driver: Driver, taskId: Id.optional() });
export type ScreenWait = z.infer<typeof ScreenWait>;

export const ApprovalAction = z.discriminatedUnion('kind', [
  Push,
  DraftPullRequest,
  Asking,
  Call,
  TakeOver,
  ScreenWait,
]);
export type ApprovalAction = z.infer<typeof ApprovalAction>;

/** The gateway carries these out, and only they wait while repo writing is paused. */
export const writesToRepo = (action: ApprovalAction): action is Push | DraftPullRequest =>
  action.kind === 'push' || action.kind === 'pull-request';

export const isAboutScreen = (action: ApprovalAction): action is TakeOver | ScreenWait =>
  action.kind === 'take-over' || action.kind === 'screen-wait';

export const tasksTouchedBy = (action: ApprovalAction): string[] => [
  ...new Set((action.kind === 'push' ? action.refs : [action]).flatMap(({ taskId }) => taskId ?? [])),
];

export const GrantEnd = z.object({
  why: z.enum(['revoked', 'task-closed', 'changed-hands', 'member-left', 'deputy-removed', 'turned-off']),
  by: Id.optional(),
});
export type GrantEnd = z.infer<typeof GrantEnd>;

/** What "Approve for this task" gives. It lives on the card where it was given, and has that card's id. */
export const TaskGrant = z.object({
  taskId: Id,
  number: z.number(),
  repo: Repo,
  branch: z.string(),
  workspaceId: Id,
  /** Whose task it was, and how often it had changed hands by then. */
  holder: Id,
  moves: z.number(),
  /** Whose cards it answers. It was given by them, or by a deputy. */
  approver: Id,
  by: Id,
  at: Time,
  ended: GrantEnd.optional(),
});
export type TaskGrant = z.infer<typeof TaskGrant>;

const GrantUse = TaskGrant.pick({ by: true, at: true }).extend({ id: Id });

/** The approver is the turn's requester. `parkAt` is when the card stops holding its turn, whatever has crashed. */
const asking = z.object({
  turn: Turn,
  action: ApprovalAction,
  parkAt: Time,
  expiresAt: Time,
  remindAt: Time.optional(),
});
/** The approvals service adds these, whatever the asker sent. */
const request = asking.extend({
  offersGrant: z.boolean().optional(),
  /** A grant stands, and does not cover this. */
  beyondGrant: z.boolean().optional(),
  underGrant: GrantUse.optional(),
});
/** A question is `answered`, an approval `granted`, and either `denied`. `reply` is the answers, or a denial's reason. */
const answer = z.object({ verdict: z.enum(['granted', 'denied', 'answered']), by: Id, reply: TextRef.optional() });
/** `grant` is one that this answer gives, and `underGrant` one that gave this answer. */
const answered = answer.extend({ grant: TaskGrant.optional(), underGrant: GrantUse.optional() });
/** A `quiet` withdrawal starts no turn to tell the agent. */
const withdrawal = z.object({ reason: z.string().max(500), quiet: z.boolean().optional() });
const result = z.object({ succeeded: z.boolean(), summary: z.string().max(2000), url: z.url().optional() });

export const NOT_THE_APPROVER = 'Only the person who asked for this work can answer this card.';

export class RequestApproval extends command('approval.request', request) {}
/** `forTask` asks for a grant. The approvals service sets `asDeputy` and `grant`, whatever was sent. */
export class AnswerApproval extends command(
  'approval.answer',
  answer.extend({ forTask: z.boolean().optional(), asDeputy: z.boolean().optional(), grant: TaskGrant.optional() }),
) {}
export class EndGrant extends command('approval.end-grant', GrantEnd) {}
export class RemindApprover extends command('approval.remind', Nothing) {}
/** Settles a card about the screen, for whoever handed it back. */
export class ReturnScreen extends command('approval.return-screen', z.object({ by: Id })) {}
export class ExpireApproval extends command('approval.expire', Nothing) {}
export class WithdrawApproval extends command('approval.withdraw', withdrawal) {}
/** Records what came of a granted action. */
export class SettleApproval extends command('approval.settle', result) {}
/** Repo writing is paused, so a granted action waits, and its turn does not. */
export class DeferApproval extends command('approval.defer', Nothing) {}
export class ReleaseApproval extends command('approval.release', Nothing) {}
/** The call that asked has stopped waiting, so the outcome must come as a new turn. */
export class ParkApproval extends command('approval.park', Nothing) {}
/** The call that asked takes the outcome. Refused (`parked`, `no-outcome-yet`) when it may not. */
export class CollectOutcome extends command('approval.collect', Nothing) {}

export const ApprovalEvent = z.discriminatedUnion('type', [
  event('approval.requested', request),
  event('approval.answered', answered),
  event('approval.reminded', Nothing),
  event('approval.grant-ended', GrantEnd),
  event('approval.expired', Nothing),
  event('approval.withdrawn', withdrawal),
  event('approval.deferred', Nothing),
  event('approval.released', Nothing),
  event('approval.settled', result),
  event('approval.parked', z.object({ turn: Turn })),
  /** How the outcome reaches the agent, and in which words. The person's `reply` follows the note. */
  event(
    'approval.closed',
    z.object({
      turn: Turn,
      taskIds: z.array(Id),
      via: z.enum(['call', 'turn']),
      note: z.string(),
      quiet: z.boolean().optional(),
      reply: TextRef.optional(),
    }),
  ),
]);
export type ApprovalEvent = z.infer<typeof ApprovalEvent>;

export const Approval = request.extend({
  status: z.enum(['pending', 'granted', 'denied', 'answered', 'expired', 'withdrawn']),
  reply: TextRef.optional(),
  answeredBy: Id.optional(),
  grant: TaskGrant.optional(),
  reminded: z.boolean().optional(),
  withdrawnBecause: z.string().optional(),
  quiet: z.boolean().optional(),
  result: result.optional(),
  /** Granted, and waiting for repo writing to resume. */
  deferred: z.boolean().optional(),
  parked: z.boolean(),
  closed: z.enum(['call', 'turn']).optional(),
});
export type Approval = z.infer<typeof Approval>;

/** All that the agent is told: an outcome's note, then what the person replied. */
export const withReply = async (
  note: string,
  reply: string | undefined,
  texts: { read(ref: string): Promise<string> },
): Promise<string> => (reply ? `${note}\n${await texts.read(reply)}` : note);

/** The id of the turn that brings a parked card's outcome, and of that turn's prompt. */
export const outcomeIdOf = (approvalId: string): string => idFrom('outcome', approvalId);

/** `outcome` is there once nothing more will happen, worded for the agent. */
export const ApprovalView = Approval.extend({ id: Id, outcome: z.string().optional() });
export type ApprovalView = z.infer<typeof ApprovalView>;

export class FindApproval extends query('approval.find', z.object({ id: Id }), ApprovalView.optional()) {}

/** `resume`: all is approved, and waits only for repo writing to resume. `hand-back`: a person drives its screen. */
export type TaskWait = 'approval' | 'answer' | 'take-over' | 'hand-back' | 'resume';

/** What a person has to do comes first. */
const WAITS: TaskWait[] = ['approval', 'answer', 'take-over', 'hand-back', 'resume'];
const WAITS_BY_KIND: Partial<Record<ApprovalAction['kind'], TaskWait>> = {
  question: 'answer',
  'take-over': 'take-over',
  'screen-wait': 'hand-back',
};

/** What a task's open cards wait for, if it has any. */
export async function waitOf(
  { openCards }: { openCards: string[] },
  send: (query: FindApproval) => Promise<ApprovalView | undefined>,
): Promise<TaskWait | undefined> {
  const cards = await Promise.all(openCards.map((id) => send(new FindApproval({ id }))));
  const waits = cards.map((card) =>
    card?.deferred ? 'resume' : ((card && WAITS_BY_KIND[card.action.kind]) ?? 'approval'),
  );
  return WAITS.find((wait) => waits.includes(wait));
}

export const WAIT_LABELS: Record<TaskWait, string> = {
  approval: 'waiting for approval',
  answer: 'waiting for an answer',
  'take-over': 'waiting for a person to take over its screen',
  'hand-back': 'waiting while a person has control of its screen',
  resume: 'approved, and waiting for an admin to resume repo writing',
};

/** The approvals of a turn whose outcome no call has collected. */
export class ListUncollected extends query('approval.uncollected', z.object({ turnId: Id }), z.array(Id)) {}
/** A push's card can be 25 kB, and an answer must fit in one message. */
export const PENDING_PAGE = 25;
/** A page of the cards that wait for a person, oldest first. `after` is the last of the page before. */
export class ListPendingApprovals extends query(
  'approval.pending',
  z.object({ approver: Id, after: Id.optional() }),
  z.array(ApprovalView),
) {}
