import { z } from 'zod';
import { ExportPage } from './export.js';
import { Id } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

const Count = z.number().int().min(0);

/** `cached` is the part of `input` that the provider read from its cache. */
export const Tokens = z.object({ input: Count, output: Count, cached: Count });
export type Tokens = z.infer<typeof Tokens>;

export const Usage = Tokens.extend({ calls: Count, estimatedCalls: Count });
export type Usage = z.infer<typeof Usage>;

/** The unit of caps. */
export const tokensIn = ({ input, output }: Tokens): number => input + output;

export function usageLine(usage: Usage): string {
  const { calls, estimatedCalls, input, cached, output } = usage;
  const exact = (count: number): string => count.toLocaleString('en-US');
  const amount = `${estimatedCalls ? 'about ' : ''}${exact(tokensIn(usage))} tokens`;
  const estimates = estimatedCalls ? ` (${estimatedCalls} estimated)` : '';
  const parts = `${exact(input)} in${cached ? ` of which ${exact(cached)} cached` : ''}, ${exact(output)} out`;
  return `${amount} in ${calls} model call${calls === 1 ? '' : 's'}${estimates}${calls ? `: ${parts}` : ''}`;
}

/** A date in the operator's time zone. */
export const Day = z.iso.date();

/** Whose work a turn is. */
export const Spender = z.object({
  personId: Id,
  botId: Id.optional(),
  routineId: Id.optional(),
  projectId: Id.optional(),
  taskId: Id.optional(),
});
export type Spender = z.infer<typeof Spender>;

const call = z.object({ callId: Id, tokens: Tokens });
const entry = Spender.extend({ workspaceId: Id.optional(), day: Day });
const callEnding = call.extend({ estimated: z.boolean() });

/** A turn's usage has the turn's id. A call counts from its first byte, so one that a crash cuts off still counts. */
export class BeginCall extends command('usage.begin-call', call.extend({ entry })) {}
export class EndCall extends command('usage.end-call', callEnding) {}
/** `BeginCall`, for a caller that knows neither the workspace nor the day. */
export class CountCall extends action('usage.count-call', call.extend({ turnId: Id, spender: Spender }), Nothing) {}

export const UsageEvent = z.discriminatedUnion('type', [
  event('usage.call-begun', BeginCall.schema),
  /** `replaces` is the estimate that the call began with. */
  event('usage.call-ended', callEnding.extend({ entry, replaces: Tokens })),
]);
export type UsageEvent = z.infer<typeof UsageEvent>;

export const MAX_CAP = 1_000_000_000_000;
const Limit = z.number().int().min(1).max(MAX_CAP);

/** Tokens a day, for all of a workspace's projects and for each of its members. Absent means no cap. */
export const Caps = z.object({ workspace: Limit.optional(), member: Limit.optional() });
export type Caps = z.infer<typeof Caps>;

/** One cap on one day: a member's, or without `personId` the workspace's. */
const capOfDay = z.object({ personId: Id.optional(), day: Day, limit: Limit });
const by = { by: Id };

/** Caps have their workspace's id. Only its owner can set or raise them. */
export class SetCaps extends command('caps.set', Caps.extend(by)) {}
export class RaiseCap extends command('caps.raise', capOfDay.extend(by)) {}
export class NoteCapReached extends command('caps.note-reached', capOfDay) {}

export const CapsEvent = z.discriminatedUnion('type', [
  event('caps.changed', SetCaps.schema),
  event('caps.raised', RaiseCap.schema),
  /** `again`: it was already reached earlier that day. */
  event('caps.reached', capOfDay.extend({ again: z.boolean() })),
]);
export type CapsEvent = z.infer<typeof CapsEvent>;

export const ReachedCap = capOfDay.extend({ workspaceId: Id, owner: Id });
export type ReachedCap = z.infer<typeof ReachedCap>;

/** The cap that stops this work now, if one does. Asking is what brings its owner the card. */
export class CheckCaps extends action('caps.check', Spender, ReachedCap.optional()) {}

export const CapStanding = ReachedCap.extend({
  workspaceName: z.string(),
  /** Absent once the cap is removed. */
  limit: Limit.optional(),
  used: Count,
});
export type CapStanding = z.infer<typeof CapStanding>;

/** How each cap that was reached today stands now. */
export class ListReachedCaps extends query('caps.reached-today', z.object({ workspaceId: Id }), z.array(CapStanding)) {}

const Periods = z.object({ today: Usage, month: Usage });
export type Periods = z.infer<typeof Periods>;

const WorkspaceUsage = z.object({
  id: Id,
  name: z.string(),
  owner: Id,
  caps: Caps,
  /** The limit for today only, if the owner has raised the cap. */
  raisedTo: Limit.optional(),
  total: Periods,
  projects: z.array(Periods.extend({ name: z.string() })),
  /** As their cap counts it. Its owner sees every member, and anyone else only themselves. */
  members: z.array(Periods.extend({ personId: Id, raisedTo: Limit.optional() })),
});
export type WorkspaceUsage = z.infer<typeof WorkspaceUsage>;

export const UsageReport = z.object({
  own: Periods,
  /** The part of `own` that went to each routine or check. Those that are gone share an entry with no name. */
  routines: z.array(Periods.extend({ name: z.string().optional() })).optional(),
  workspaces: z.array(WorkspaceUsage),
});
export type UsageReport = z.infer<typeof UsageReport>;

/** All that this person may see, for today and the last 30 days. */
export class ReportUsage extends query('usage.report', z.object({ personId: Id }), UsageReport) {}
export class FindTaskUsage extends query('usage.of-task', z.object({ taskId: Id }), Usage) {}
export class FindTurnsUsage extends query('usage.of-turns', z.object({ turnIds: z.array(Id).min(1) }), Usage) {}
export class ExportUsage extends query('usage.export', z.object({ after: z.number().default(0) }), ExportPage) {}

/** The message with which an agent goes on, after a cap stopped it in the middle of a turn. */
export const GO_ON =
  'A daily cap paused you in the middle of your work, and has now been lifted. Any process you had started was ' +
  'stopped. Go on from where you were, and do not repeat what is already done.';
