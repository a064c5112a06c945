import { z } from 'zod';
import { Id, Repo, Sha, Time } from './ids.js';
import { command, event, query } from './message.js';
import { TaskStatus, Verdict } from './task.js';
import { Usage } from './usage.js';

/** A person as GitHub knew them at that moment. Nothing else about them is in a receipt. */
const login = z.string().optional();

/** With `grantedAt`, nobody was asked: `login` had approved for the whole task at that time. */
export const Approved = z.object({ login, at: Time, asDeputy: z.boolean(), grantedAt: Time.optional() });
export type Approved = z.infer<typeof Approved>;

/** A move of the branch. One with no `approved` came from outside, and `at` is when it was noticed. */
export const BranchMove = z.object({
  at: Time,
  /** Absent when the branch was deleted. */
  head: Sha.optional(),
  commits: z.array(Sha),
  commitCount: z.number(),
  rewritesHistory: z.boolean(),
  approved: Approved.optional(),
});
export type BranchMove = z.infer<typeof BranchMove>;

export const Verification = Verdict.pick({ result: true, sha: true }).extend({
  at: Time,
  testsOnly: z.boolean(),
  standing: z.enum(['current', 'stale', 'replaced']),
});
export type Verification = z.infer<typeof Verification>;

/** It holds nobody's words, so none can cross from Slack. */
export const PullReceipt = z.object({
  /** Absent for a bot's pull request. */
  task: z.object({ number: z.number(), status: TaskStatus }).optional(),
  asked: z.object({ login, at: Time, issue: z.number().optional() }),
  handovers: z.array(z.object({ login, at: Time })),
  opened: Approved.optional(),
  head: Sha.optional(),
  ended: z.object({ state: z.enum(['merged', 'closed']), login, at: Time }).optional(),
  moves: z.array(BranchMove),
  /** The moves before those listed, and how many of them came from outside. */
  earlier: z.object({ moves: z.number(), outside: z.number() }),
  declined: z.number(),
  verifications: z.array(Verification),
  override: z.object({ login, at: Time, head: Sha.optional(), passed: z.boolean(), stands: z.boolean() }).optional(),
  usage: Usage,
});
export type PullReceipt = z.infer<typeof PullReceipt>;

/** A task's pull request, or the one that a bot opened with this card. */
export const ReceiptSource = z.union([z.object({ taskId: Id }), z.object({ cardId: Id })]);
export type ReceiptSource = z.infer<typeof ReceiptSource>;

const pull = z.object({ repo: Repo, number: z.number().int() });

/** Nothing while there is no pull request, or once the project is deleted. */
export class ReadPullReceipt extends query(
  'history.receipt',
  ReceiptSource,
  pull.extend({ receipt: PullReceipt }).optional(),
) {}

export const BotPull = pull.extend({ cardId: Id });
export type BotPull = z.infer<typeof BotPull>;

/** For each branch with no task that this turn asked to write to, the last pull request that a bot opened from it. */
export class ListBotPulls extends query('history.bot-pulls', z.object({ turnId: Id }), z.array(BotPull)) {}

const wanted = pull.extend({ source: ReceiptSource });
const posted = z.object({ commentId: z.number().int() });

/** The stream is the pull request's, so its one comment is written by one reaction at a time. */
export class WantReceipt extends command('receipt.want', wanted) {}
export class RecordReceipt extends command('receipt.record', posted) {}

export const ReceiptEvent = z.discriminatedUnion('type', [
  event('receipt.wanted', wanted),
  event('receipt.posted', posted),
]);
export type ReceiptEvent = z.infer<typeof ReceiptEvent>;
