import { isJob, isPrivate, TOOL_STEPS, type ToolStep, type Turn } from '#contracts';
import { Live, type Context } from '#eventing';
import type { Step } from '#worker-protocol';

/** A command or a path may hold what the agent would never put in a reply, so only its owner is shown those. */
export function publishStep({ turnId, count, tool, detail }: Step, turn: Turn | undefined, { get }: Context): void {
  if (!turn || isJob(turn.agent)) return;
  get(Live).publish(TOOL_STEPS, { turnId, number: count, tool, ...(isPrivate(turn) && { detail }) } satisfies ToolStep);
}
