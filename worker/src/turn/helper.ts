import type { SessionConfigBase } from '@github/copilot-sdk';
import { z } from 'zod';
import type { Brief, Helper } from '#worker-protocol';

/** The runtime's tool that starts a sub-agent. */
export const START_HELPER = 'task';

type Guard = NonNullable<NonNullable<SessionConfigBase['hooks']>['onPreToolUse']>;

const Errand = z.looseObject({ agent_type: z.string() });

const deny = (reason: string): ReturnType<Guard> => ({ permissionDecision: 'deny', permissionDecisionReason: reason });

/** The runtime keeps a helper to its tools as well. This never throws, since the call would then go ahead. */
export const helperGuard =
  ({ name, tools }: Helper): Guard =>
  ({ sessionId, toolName, toolArgs }, main) => {
    if (sessionId !== main.sessionId) {
      return tools.includes(toolName) ? undefined : deny(`The ${name} helper has only ${tools.join(' and ')}.`);
    }
    if (toolName !== START_HELPER) return undefined;
    const errand = Errand.safeParse(toolArgs).data;
    if (errand?.agent_type !== name) return deny(`The only helper is ${name}.`);
    // The gateway allows a turn one model, and this agent has no tool to collect an answer from the background.
    const { model, ...rest } = errand;
    return { modifiedArgs: { ...rest, mode: 'sync' } };
  };

/** What an agent with no shell and no files is told and offered. */
export function emptyModeConfig({ instructions }: Brief, helper: Helper | undefined): SessionConfigBase {
  const alone: SessionConfigBase = {
    availableTools: ['custom:*'],
    systemMessage: { mode: 'replace', content: instructions },
    // A large result would become a file, which this agent cannot read.
    largeOutput: { enabled: false },
  };
  if (!helper) return alone;
  const { advice, ...agent } = helper;
  return {
    ...alone,
    availableTools: ['custom:*', `builtin:${START_HELPER}`],
    systemMessage: { mode: 'replace', content: `${instructions}\n\n${advice}` },
    customAgents: [agent],
    hooks: { onPreToolUse: helperGuard(helper) },
  };
}
