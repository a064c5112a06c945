import { z } from 'zod';
import { Id, Repo, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { JobKind, Turn, type Agent } from './turn.js';

export const PayerKind = z.enum(['seat', 'organisation', 'provider']);
export type PayerKind = z.infer<typeof PayerKind>;

export const CopilotPayer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('seat'), personId: Id, login: z.string() }),
  /** The account that installed the app on this repo. */
  z.object({ kind: z.literal('organisation'), repo: Repo }),
]);
export type CopilotPayer = z.infer<typeof CopilotPayer>;

export const Payer = z.discriminatedUnion('kind', [CopilotPayer, z.object({ kind: z.literal('provider') })]);
export type Payer = z.infer<typeof Payer>;

/** Copilot picks the model. */
export const AUTO = 'auto';

export function payerName(payer: Payer): string {
  if (payer.kind === 'provider') return "the operator's provider";
  return payer.kind === 'seat'
    ? `${payer.login}'s Copilot seat`
    : `${payer.repo.split('/')[0]}'s Copilot (organisation)`;
}

export const modelName = (model: string): string => (model === AUTO ? 'Auto' : model);

const ModelId = z.string().min(1).max(140);
const Effort = z.string().regex(/^[a-z]{1,20}$/);

/** Who pays for one turn, and what it runs on. */
export const TurnTerms = z.object({
  payer: Payer,
  model: z.string(),
  effort: Effort.optional(),
  /** The model is known not to see images. */
  blind: z.boolean().optional(),
  /** Why this is not the model or effort that was picked. */
  note: z.string().optional(),
  /** The conversation's previous turn had the same note. */
  repeated: z.boolean().optional(),
});
export type TurnTerms = z.infer<typeof TurnTerms>;

const settlement = TurnTerms.extend({ conversationId: Id, job: z.object({ taskId: Id, kind: JobKind }).optional() });

/** The stream's id is the turn's. The first terms count, and they are stored before any model call. */
export class RecordTerms extends command('payer.record-terms', settlement) {}
export const PayerEvent = z.discriminatedUnion('type', [event('payer.chosen', settlement)]);
export type PayerEvent = z.infer<typeof PayerEvent>;

/** Picks a turn's payer and model, or gives those it already has. A refusal says why nobody can pay. */
export class SettleTerms extends action('payer.settle-terms', z.object({ turn: Turn }), TurnTerms) {}
export class FindTerms extends query('payer.terms', z.object({ turnId: Id }), TurnTerms.optional()) {}

/** The terms of the latest turn of a task's engineer, and of its verifier. */
export const JobTerms = z.partialRecord(JobKind, TurnTerms);
export type JobTerms = z.infer<typeof JobTerms>;
export class FindJobTerms extends query('payer.job-terms', z.object({ taskId: Id }), JobTerms) {}

const billing = z.object({ kind: PayerKind, by: Id });

/** The stream's id is the workspace's. */
export class RecordBilling extends command('billing.record', billing) {}
export const BillingEvent = z.discriminatedUnion('type', [event('billing.chosen', billing)]);
export type BillingEvent = z.infer<typeof BillingEvent>;

/** Refused for anyone but the owner, and for a payer that cannot work, with the fix. */
export class ChooseBilling extends action('billing.choose', billing.extend({ workspaceId: Id }), Nothing) {}
export class FindBilling extends query(
  'billing.find',
  z.object({ workspaceId: Id }),
  z.object({ kind: PayerKind, choices: z.array(PayerKind) }),
) {}

/** What a model is picked for: a bot, or a project's coordinator or jobs. */
export const ModelUser = z.object({ kind: z.enum(['bot', 'coordinator', 'jobs']), id: Id });
export type ModelUser = z.infer<typeof ModelUser>;

export const modelUserOf = (agent: Agent): ModelUser =>
  agent.kind === 'bot'
    ? { kind: 'bot', id: agent.botId }
    : { kind: agent.kind === 'coordinator' ? 'coordinator' : 'jobs', id: agent.projectId };

/** With no model, the payer's default. */
export const ModelPick = z.object({ model: ModelId.optional(), effort: Effort.optional() });
export type ModelPick = z.infer<typeof ModelPick>;

export class RecordPick extends command('model.record-pick', ModelPick.extend({ by: Id })) {}
export const ModelEvent = z.discriminatedUnion('type', [event('model.picked', ModelPick.extend({ by: Id }))]);
export type ModelEvent = z.infer<typeof ModelEvent>;

export const OfferedModel = z.object({
  id: ModelId,
  name: z.string(),
  efforts: z.array(Effort),
  blind: z.boolean().optional(),
});
export type OfferedModel = z.infer<typeof OfferedModel>;

/** What a payer's plan offers. `fallback` runs when nothing is picked, or the pick is not among `models`. */
export const Offer = z.object({ payer: Payer, fallback: z.string(), models: z.array(OfferedModel) });
export type Offer = z.infer<typeof Offer>;

const picking = z.object({ user: ModelUser, by: Id });

/** These two are refused for anyone but the bot's owner, or a member of the project's workspace. */
export class FindOffer extends query('model.offer', picking, Offer) {}
export class PickModel extends action('model.pick', picking.extend({ pick: ModelPick }), Nothing) {}
export class FindPick extends query('model.find-pick', ModelUser, ModelPick) {}

/** What the gateway needs to call Copilot as a seat or an organisation. */
export const CopilotAccess = z.object({ token: z.string(), apiUrl: z.url(), plan: z.string() });
export type CopilotAccess = z.infer<typeof CopilotAccess>;

/** `refused` is a token that Copilot has just turned down, so another is wanted. */
export class BorrowCopilotAccess extends action(
  'payer.borrow-access',
  z.object({ payer: CopilotPayer, refused: z.string().optional() }),
  CopilotAccess,
) {}

/** A fresh token with only `copilot_requests`, for one repo. Refused, with the fix, when the app lacks that. */
export class MintCopilotToken extends action(
  'github.mint-copilot-token',
  z.object({ repo: Repo }),
  z.object({ token: z.string(), expiresAt: Time }),
) {}
