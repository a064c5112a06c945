import { z } from 'zod';
import { Id, Time } from './ids.js';

export const MAX_SETUP_LOG = 16_000;

/** One thing done before a job's agent starts. Its command and log are untrusted text. */
export const SetupStep = z.object({
  /** A stage of the job's stack, or a command that its worker runs. Stages come first. */
  source: z.enum(['stack', 'worker']),
  name: z.string(),
  command: z.string(),
  /** `interrupted`: its turn ended while it ran. `skipped`: its turn ended before it began. */
  state: z.enum(['waiting', 'running', 'passed', 'failed', 'interrupted', 'skipped']),
  startedAt: Time.optional(),
  endedAt: Time.optional(),
  /** Why it failed, in words that follow its name: "failed with exit code 2". */
  problem: z.string().optional(),
  /** The end of its output so far. */
  log: z.string(),
});
export type SetupStep = z.infer<typeof SetupStep>;

/** A hint over core NATS that a job's steps have changed. `logOnly` when no step began or ended. */
export const SetupChange = z.object({ taskId: Id, jobId: Id, logOnly: z.boolean() });
export type SetupChange = z.infer<typeof SetupChange>;
export const SETUP_CHANGES = 'setup-changes';
