import { z } from 'zod';
import { Brief } from './brief.js';
import { Cli } from './cli.js';
import { ScreenshotOrder, ScreenshotPiece } from './desktop.js';
import { Secret } from './secrets/forms.js';

/** Computers outlive an upgrade of the services. Raise this with any change that an older worker would misread. */
export const PROTOCOL = 4;

/** What the gateway serves on its socket. The first two take the computer's credential, the others a turn's key. */
export const ROUTES = {
  worker: '/worker',
  screens: '/screens/',
  screenWait: '/screen-wait',
  tools: '/tools',
  toolsWithBytes: '/tools/with-bytes',
  files: '/files/',
  permissions: '/permissions',
  cliRuns: '/cli-runs',
  model: '/model',
  copilotUser: '/copilot_internal/user',
  git: '/git/',
} as const;

export const MAX_TEXT = 32_000;
export const MAX_REASON = 2000;
export const MAX_COMMAND_LINE = 2000;
/** On one computer. */
export const MAX_BACKGROUND_COMMANDS = 20;

const Name = z.string().regex(/^[\w-]{1,100}$/);
const Text = z.string().max(MAX_TEXT);
const Count = z.number().int().min(0);

export const Entry = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), text: Text, continues: z.boolean().optional() }),
  z.object({ kind: z.literal('tool'), name: Text, input: Text, output: Text, ok: z.boolean() }),
  z.object({ kind: z.literal('setup'), name: Text, output: Text, ok: z.boolean() }),
]);
export type Entry = z.infer<typeof Entry>;

/** Parking and stopping are not among these: they are decided outside the computer. */
export const Ending = z.object({
  status: z.enum(['finished', 'blocked', 'failed']),
  reason: z.string().max(MAX_REASON).optional(),
  /** The runtime died, as when memory runs out, so another try may do better. */
  crashed: z.boolean().optional(),
});
export type Ending = z.infer<typeof Ending>;

/** Sent again, in order, until its `number` is acknowledged. */
export const Numbered = z.object({ number: Count });

const EntryReport = z.object({ type: z.literal('entry'), turnId: Name, index: Count, entry: Entry });
const EndReport = z.object({ type: z.literal('ended'), turnId: Name, ending: Ending });
/** The steering message `id` is in the turn's history. */
const SteerReport = z.object({ type: z.literal('steered'), turnId: Name, id: Name });
/** How the brief's set-up step at this `place` stands. `problem` completes the sentence "The step …". */
const SetupReport = z.object({
  type: z.literal('setup'),
  turnId: Name,
  place: Count,
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  problem: z.string().max(200).optional(),
  output: Text,
});
export type SetupReport = z.infer<typeof SetupReport>;
export const MAX_OBSTACLE = 300;
/** Answers a brief's `wantsHome`. The worker leaves the home alone until this is acknowledged. */
const HomeReport = z.object({
  type: z.literal('home'),
  turnId: Name,
  /** Absent when set-up was quick, or is of another commit. */
  offer: z.object({ obstacle: z.string().max(MAX_OBSTACLE).optional() }).optional(),
});
export type HomeReport = z.infer<typeof HomeReport>;
export type TurnReport = z.infer<typeof SetupReport | typeof EntryReport | typeof EndReport | typeof SteerReport>;

const CommandStarted = z.object({
  type: z.literal('command-started'),
  turnId: Name,
  commandId: z.uuid(),
  command: z.string().max(MAX_COMMAND_LINE),
});
export type CommandStarted = z.infer<typeof CommandStarted>;

/** `heard`: the agent learnt of it within the turn that began it. A command that was killed may have no exit code. */
const CommandEnded = z.object({
  type: z.literal('command-ended'),
  commandId: z.uuid(),
  heard: z.boolean(),
  exitCode: Count.optional(),
  output: Text,
  logPath: z.string().max(4096),
});
export type CommandEnded = z.infer<typeof CommandEnded>;

export type Report = TurnReport | HomeReport | CommandStarted | CommandEnded;

/** `turns` are those it was given and whose end has not been acknowledged. */
const Hello = z.object({
  type: z.literal('hello'),
  protocol: z.number(),
  workerRun: Name,
  turns: z.array(Name).max(1000),
  /** The background commands that still run, and whose start has been acknowledged. */
  commands: z.array(Name).max(MAX_BACKGROUND_COMMANDS).default([]),
  /** An older worker would ignore `show-screen`. */
  showsScreens: z.boolean().optional(),
  /** An older worker would ignore a turn's `secrets`. */
  masksSecrets: z.boolean().optional(),
  /** An older worker would ignore a turn's `clis`. */
  runsClis: z.boolean().optional(),
  /** An older worker would ignore a brief's `wantsHome`. */
  offersHomes: z.boolean().optional(),
});
export type Hello = z.infer<typeof Hello>;

/** Text as it is written, at its place in the reply. It may be lost, since the entry that follows holds it too. */
const Delta = z.object({ type: z.literal('delta'), turnId: Name, offset: Count, text: Text });
export type Delta = z.infer<typeof Delta>;

export const MAX_STEP_TEXT = 200;
const StepText = z.string().max(MAX_STEP_TEXT);

/** A tool call as it begins, and how many the turn has made with it. It may be lost, like a delta. */
const Step = z.object({ type: z.literal('step'), turnId: Name, count: Count.min(1), tool: StepText, detail: StepText });
export type Step = z.infer<typeof Step>;

export const FromWorker = z.discriminatedUnion('type', [
  Hello,
  Delta,
  Step,
  ScreenshotPiece,
  EntryReport.extend(Numbered.shape),
  EndReport.extend(Numbered.shape),
  SteerReport.extend(Numbered.shape),
  SetupReport.extend(Numbered.shape),
  HomeReport.extend(Numbered.shape),
  CommandStarted.extend(Numbered.shape),
  CommandEnded.extend(Numbered.shape),
]);
export type FromWorker = z.infer<typeof FromWorker>;

const Start = z.object({
  type: z.literal('start'),
  turnId: Name,
  conversationId: Name,
  key: z.string(),
  brief: Brief,
  /** A job's, for this turn's environment alone. */
  secrets: z.array(Secret).optional(),
  /** The connections of a bot's owner, for this turn alone. */
  clis: z.array(Cli).optional(),
  /** `via` is Copilot as one of its two payers, or the format that a provider speaks. */
  model: z.object({
    via: z.enum(['seat', 'organisation', 'openai', 'anthropic']),
    name: z.string(),
    /** It is known not to see images. */
    blind: z.boolean().optional(),
  }),
  stallSeconds: z.number(),
});
export type Start = z.infer<typeof Start>;

/** A message for a running turn. It may come more than once. */
const Steer = z.object({ type: z.literal('steer'), turnId: Name, id: Name, prompt: z.string() });
export type Steer = z.infer<typeof Steer>;

export const ToWorker = z.discriminatedUnion('type', [
  Start,
  Steer,
  ScreenshotOrder,
  z.object({ type: z.literal('stop'), turnId: Name }),
  z.object({ type: z.literal('show-screen'), viewerId: Name }),
  z.object({ type: z.literal('kill'), commandId: Name }),
  z.object({ type: z.literal('ack'), number: Count }),
  // With a number, it also acknowledges: sending that message again would not help.
  z.object({ type: z.literal('refused'), reason: z.string(), number: Count.optional() }),
]);
export type ToWorker = z.infer<typeof ToWorker>;
