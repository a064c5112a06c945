import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, command, event, query } from './message.js';
import { Turn } from './turn.js';

export const CALL_BUDGET = { calls: 60, changes: 10 };
export const MAX_TOOL_NAME = 200;
/** Of one result. */
export const MAX_RESULT_IMAGES = 5;

/** What a call is part of. Only a turn may change anything, and only a turn has a budget. */
export const CallRun = z.object({ kind: z.enum(['turn', 'subscription']), id: Id, taskId: Id.optional() });
export type CallRun = z.infer<typeof CallRun>;

/** `refused`: a rule of Adjutant's kept it from being sent. `unknown`: a change was sent, and no answer came. */
export const CallOutcome = z.enum(['succeeded', 'failed', 'refused', 'unknown']);
export type CallOutcome = z.infer<typeof CallOutcome>;

/** It holds no arguments and no result. */
const call = z.object({
  id: Id,
  workspaceId: Id,
  connectorId: Id,
  /** The connector's name at the time. */
  connector: z.string(),
  tool: z.string().max(MAX_TOOL_NAME),
  personId: Id,
  /** Whose credential went with it. */
  identity: z.enum(['none', 'workspace', 'personal']),
  projectId: Id.optional(),
  botId: Id.optional(),
  run: CallRun,
  /** Its tool is not marked read-only. */
  isChange: z.boolean(),
  /** The card that allowed a change. One without was made under the owner's waiver. */
  approvalId: Id.optional(),
});
export type ConnectorCall = z.infer<typeof call>;

const ending = z.object({ id: Id, outcome: CallOutcome });

// A turn's calls share a stream, so that one decision sees its budget. Any other call has its own.
/** Refused (`already-begun`, `over-budget`) unless this attempt is the one that may send the call. */
export class BeginConnectorCall extends command('calls.begin', call) {}
export class NoteRefusedCall extends command('calls.note-refused', call) {}
export class EndConnectorCall extends command('calls.end', ending) {}

export const CallsEvent = z.discriminatedUnion('type', [
  event('calls.begun', call),
  event('calls.refused', call),
  event('calls.ended', ending),
]);
export type CallsEvent = z.infer<typeof CallsEvent>;

export const CallAnswer = z.object({
  outcome: CallOutcome,
  /** What the server said, or else why there is no result. */
  text: z.string(),
  /** Whether `text` is the server's, or may quote it. It is then untrusted. */
  fromServer: z.boolean(),
  structured: z.unknown().optional(),
  /** The blobs that hold a turn's images, which would not fit in a message. Their reader deletes them. */
  images: z.array(z.string()).optional(),
  /** A turn's change that nothing stands against but the lack of an approval. It has not been logged. */
  needsApproval: z.boolean().optional(),
});
export type CallAnswer = z.infer<typeof CallAnswer>;

const request = call.pick({ id: true, connectorId: true, tool: true }).extend({
  input: z.record(z.string(), z.unknown()),
});

/**
 * Makes a logged call, through a connector that the turn or the project may use. Whatever goes wrong with the server
 * comes back as an outcome. Sent again with the same `id`, a read is made again and a change is not.
 */
export class CallConnector extends action(
  'calls.call',
  z.union([
    // With `alwaysAsks`, a change needs an approval even where the owner has waived that.
    request.extend({ turn: Turn, approvalId: Id.optional(), alwaysAsks: z.boolean().optional() }),
    request.extend({ personId: Id, projectId: Id, run: CallRun.extend({ kind: z.literal('subscription') }) }),
  ]),
  CallAnswer,
) {}

/** All of it is the server's word. `inputSchema` is left out when it is too large. */
export const ConnectorTool = z.object({
  name: z.string(),
  description: z.string(),
  readOnly: z.boolean(),
  inputSchema: z.record(z.string(), z.unknown()).optional(),
});
export type ConnectorTool = z.infer<typeof ConnectorTool>;

/** The tools that a turn may call. `quick` gives up early on a slow server. `problem` may quote the server. */
export class ListConnectorTools extends query(
  'calls.tools',
  z.object({ turn: Turn, connectorId: Id, quick: z.boolean().optional() }),
  z.object({ tools: z.array(ConnectorTool), problem: z.string().optional() }),
) {}

export const Change = call.pick({ connector: true, tool: true, approvalId: true }).extend({ outcome: CallOutcome });
export type Change = z.infer<typeof Change>;

/** The changes that a turn sent, in order. */
export class ListChanges extends query('calls.changes', z.object({ turnId: Id }), z.array(Change)) {}

export const LoggedCall = call.extend({ at: Time, outcome: z.enum([...CallOutcome.options, 'running']) });
export type LoggedCall = z.infer<typeof LoggedCall>;

/** A page of a workspace's calls, newest first. Refused unless `by` is a member. */
export class ListConnectorCalls extends query(
  'calls.log',
  z.object({
    by: Id,
    workspaceId: Id,
    projectId: Id.optional(),
    offset: z.number().int().min(0).default(0),
    limit: z.number().int().min(1).max(100).default(20),
  }),
  z.object({ calls: z.array(LoggedCall), total: z.number() }),
) {}
