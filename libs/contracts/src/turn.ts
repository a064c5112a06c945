import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { GitHubPlace } from './issue.js';
import { command, event, query } from './message.js';
import { ReachedCap, type Spender } from './usage.js';

export const JobKind = z.enum(['engineer', 'verifier']);
export type JobKind = z.infer<typeof JobKind>;

export const BotAgent = z.object({ kind: z.literal('bot'), botId: Id });
export const CoordinatorAgent = z.object({ kind: z.literal('coordinator'), projectId: Id });
const JobAgent = z.object({
  kind: JobKind,
  projectId: Id,
  taskId: Id,
  jobId: Id,
  /** False on a job's first turn, which is the one that sets up the clone. */
  resumed: z.boolean(),
});
export const Agent = z.discriminatedUnion('kind', [BotAgent, CoordinatorAgent, JobAgent]);
export type Agent = z.infer<typeof Agent>;
export type JobAgent = z.infer<typeof JobAgent>;

export const isJob = (agent: Agent): agent is JobAgent => agent.kind === 'engineer' || agent.kind === 'verifier';

/** The bot or project whose texts these are, so that deleting it can purge them. */
export const textOwnerOf = (agent: Agent): string => (agent.kind === 'bot' ? agent.botId : agent.projectId);

export const Thread = z.object({ channel: z.string().min(1), ts: z.string().min(1) });
export type Thread = z.infer<typeof Thread>;

/** Where a turn's answer and cards go: a Slack thread, or wherever the task's card is. */
export const Audience = z.discriminatedUnion('kind', [
  Thread.extend({ kind: z.literal('thread') }),
  z.object({ kind: z.literal('task'), taskId: Id }),
]);
export type Audience = z.infer<typeof Audience>;

export const Turn = z.object({
  id: Id,
  /** Names the SDK session that the turn resumes. */
  conversationId: Id,
  agent: Agent,
  computerId: Id,
  /** The person it acts for, who alone answers its cards. */
  requester: Id,
  prompt: TextRef,
  audience: Audience,
  /** The Slack message it answers, if one started it. */
  messageTs: z.string().optional(),
  /** The approved card whose call it may make, once. */
  grant: Id.optional(),
  /** The run of a routine that it is part of. A deferred check's is `quiet`. */
  routine: z.object({ id: Id, runId: Id, quiet: z.boolean() }).optional(),
  /** The draft that a coordinator was asked to revise, and the turn that was owed for it. */
  revises: z.object({ planId: Id, turnId: Id }).optional(),
  /** It works for a conversation on GitHub, and reaches only its own task. `askedAt`: a mention started it. */
  github: GitHubPlace.extend({ askedAt: Time.optional() }).optional(),
});
export type Turn = z.infer<typeof Turn>;

/** Nothing of such a turn shows in Slack, but for a card that it has to wait on. */
export const isQuiet = ({ routine }: Turn): boolean => routine?.quiet ?? false;

/** Whether its background commands outlive it. A check's do not: the turn that heard of their end would be unseen too. */
export const keepsCommands = (turn: Turn): boolean => turn.agent.kind === 'bot' && !isQuiet(turn);

/** The task that a turn works on. A coordinator's turn has one when it is a step of that task. */
export function taskOf({ agent, audience }: Turn): string | undefined {
  if (isJob(agent)) return agent.taskId;
  return audience.kind === 'task' ? audience.taskId : undefined;
}

export function spenderOf(turn: Turn): Spender {
  const { agent, requester: personId } = turn;
  if (agent.kind === 'bot') return { personId, botId: agent.botId, routineId: turn.routine?.id };
  return { personId, projectId: agent.projectId, taskId: taskOf(turn) };
}

export const TurnOutcome = z.object({
  /** `parked`: a card waits. `blocked`: a set-up step failed, so the agent never started. `paused`: at `cap`. */
  status: z.enum(['finished', 'parked', 'paused', 'blocked', 'failed', 'stopped']),
  reason: z.string().max(2000).optional(),
  cap: ReachedCap.optional(),
  /** It was paused or lost before it started, so the agent has not had its prompt. */
  unstarted: z.boolean().optional(),
  /** A job's turn failed because its computer died or fell silent, so another may do better. */
  lost: z.boolean().optional(),
  /** Who said stop. Their thread is told once, however many turns that ended. */
  by: Id.optional(),
});
export type TurnOutcome = z.infer<typeof TurnOutcome>;

export const lostOutcome = ({ agent }: Turn, reason: string): TurnOutcome => ({
  status: 'failed',
  reason,
  ...(isJob(agent) && { lost: true }),
});

export const projectLane = (projectId: string): string => `project-${projectId}`;

/** A lane runs one turn at a time. A project's coordinator has one lane; any other conversation has its own. */
export const laneOf = ({ agent, conversationId }: Pick<Turn, 'agent' | 'conversationId'>): string =>
  agent.kind === 'coordinator' ? projectLane(agent.projectId) : conversationId;

const queueing = z.object({ turn: Turn });
/** `since` is set by the lane's service. With `maySteer`, its prompt is offered to its conversation's running turn. */
const arrival = queueing.extend({ since: z.string().optional(), maySteer: z.boolean().optional() });
const pausing = queueing.extend({ cap: ReachedCap });
const ending = z.object({ turnId: Id, outcome: TurnOutcome });

export class QueueTurn extends command('lane.queue-turn', arrival) {}
/** For the turn at the front of its lane, once it holds a slot. */
export class StartTurn extends command('lane.start-turn', z.object({ turnId: Id })) {}
/** A running turn ends, and the rest of it waits as a new turn. A job's turn only ends. */
export class PauseTurn extends command('lane.pause-turn', pausing.extend({ midTurn: z.boolean() })) {}
export class ResumeTurn extends command('lane.resume-turn', z.object({ turnId: Id })) {}
/** Gives a running turn to one run of a worker. Refused for any other (`claimed-by-another`, `turn-not-running`). */
export class ClaimTurn extends command('lane.claim-turn', z.object({ turnId: Id, workerRun: Id })) {}
/** The first ending counts, and later ones change nothing. */
export class EndTurn extends command('lane.end-turn', ending) {}
/** The agent has taken a waiting message in the course of the turn `into`, so it needs no turn of its own. */
export class TakeSteer extends command('lane.take-steer', z.object({ turnId: Id, into: Id })) {}

export const queueTurn = (turn: Turn, how: { maySteer?: boolean } = {}): QueueTurn =>
  new QueueTurn(laneOf(turn), { turn, ...how }, turn.id);
export const endTurn = (turn: Turn, outcome: TurnOutcome): EndTurn =>
  new EndTurn(laneOf(turn), { turnId: turn.id, outcome }, `end-${turn.id}`);

export const LaneEvent = z.discriminatedUnion('type', [
  /** `restOf` names the turn, paused midway, that this one carries on. `steers` names the one it is offered to. */
  event('lane.turn-queued', arrival.extend({ ahead: z.number(), restOf: Id.optional(), steers: Id.optional() })),
  event('lane.turn-steered', queueing.extend({ into: Id })),
  event('lane.turn-paused', pausing),
  event('lane.turn-resumed', queueing),
  event('lane.turn-started', queueing),
  event('lane.turn-claimed', z.object({ turnId: Id, workerRun: Id })),
  event('lane.turn-ended', z.object({ turn: Turn, outcome: TurnOutcome })),
]);
export type LaneEvent = z.infer<typeof LaneEvent>;

export const RunningTurn = z.object({ turn: Turn, workerRun: Id.optional() });
export type RunningTurn = z.infer<typeof RunningTurn>;

/** Read from the lane itself, so a turn that has just ended is never reported as running. */
export class FindRunningTurn extends query('lane.running-turn', z.object({ laneId: Id }), RunningTurn.optional()) {}
/** The waiting messages that are offered to a lane's running turn, in order. */
export class ListSteers extends query('lane.steers', z.object({ laneId: Id, turnId: Id }), z.array(Turn)) {}
export class ListRunningTurns extends query(
  'lane.running-turns',
  z.object({ computerId: Id.optional() }),
  z.array(RunningTurn),
) {}

/** Text as it is written, over core NATS. `offset` is its place in the reply, which shows a gap or a fresh start. */
export const ReplyDelta = z.object({ turnId: Id, offset: z.number().int().min(0), text: z.string() });
export type ReplyDelta = z.infer<typeof ReplyDelta>;
export const REPLY_DELTAS = 'reply-deltas';
