import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, event, query } from './message.js';

export const CALL_BUDGET = { calls: 60, changes: 10 };

/** What a call is part of. Only a turn may change anything, and only a turn has a budget. */
export const CallRun = z.object({ kind: z.enum(['turn', 'subscription']), id: Id, taskId: Id.optional() });
export type CallRun = z.infer<typeof CallRun>;

/** `refused` and `failed` changed nothing that is known of. `unknown`: it was sent, and no answer came. */
export const CallOutcome = z.enum(['succeeded', 'failed', 'refused', 'unknown']);
export type CallOutcome = z.infer<typeof CallOutcome>;

/** It holds no arguments and no result. */
const call = z.object({
  id: Id,
  workspaceId: Id,
  connectorId: Id,
  /** The connector's name at the time. */
  connector: z.string(),
  tool: z.string().max(200),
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

export const CallsEvent = z.discriminatedUnion('type', [
  event('calls.begun', call),
  event('calls.refused', call),
  event('calls.ended', z.object({ id: Id, outcome: CallOutcome })),
]);
export type CallsEvent = z.infer<typeof CallsEvent>;

export const CallAnswer = z.object({
  outcome: CallOutcome,
  /** What the server said, which is untrusted, or else why there is no result. */
  text: z.string(),
  /** Whether `text` is the server's. */
  fromServer: z.boolean(),
  structured: z.unknown().optional(),
  /** In base64. */
  images: z.array(z.object({ mimeType: z.string(), data: z.string() })).optional(),
});
export type CallAnswer = z.infer<typeof CallAnswer>;

/**
 * Makes a logged call as `personId`, through a connector that the project or the bot may use. Whatever goes wrong with
 * the server comes back as an outcome. Sent again with the same `id`, a read is made again and a change is not.
 */
export class CallConnector extends action(
  'calls.call',
  call
    .pick({ id: true, connectorId: true, tool: true, personId: true, projectId: true, botId: true, run: true })
    .extend({ input: z.record(z.string(), z.unknown()), approvalId: Id.optional() }),
  CallAnswer,
) {}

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
