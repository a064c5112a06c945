import { randomUUID } from 'node:crypto';
import type { CopilotSession, SessionConfigBase, SessionEvent } from '@github/copilot-sdk';
import type { Gated, Permission, ToolResult } from '#worker-protocol';
import type { TurnClis } from '../connections/turn-clis.js';
import { reasonOf } from '../text.js';
import { describeRequest, type Description } from './describe.js';

const ALLOWED: ToolResult = { ok: true, text: '' };
const ONE_AT_A_TIME: ToolResult = {
  ok: false,
  text: 'This did not run, and nobody declined it: calls that need approval go one at a time. Make it again, by itself.',
};

/** How the result of a shell command ends, unless the command is still running. */
const EXITED = /<[^<>]*exit code -?\d+>\s*$/;

interface OpenCall {
  id: string;
  agentId?: string;
  name: string;
  input: unknown;
  asked: boolean;
  endApproval?: () => void;
}

/** Puts to the gateway whatever the turn's access mode may ask about, from the agent and its sub-agents alike. */
export class Gate {
  private open: OpenCall[] = [];
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly gated: Gated = { effects: [], tools: [] },
    private readonly forward: (permission: Permission) => Promise<ToolResult>,
    private readonly clis?: Pick<TurnClis, 'describe' | 'approve'>,
  ) {}

  follow(event: SessionEvent): void {
    const { agentId } = event;
    if (event.type === 'tool.execution_start') {
      const { toolCallId: id, toolName: name, arguments: input } = event.data;
      this.open.push({ id, agentId, name, input, asked: false });
    } else if (event.type === 'tool.execution_complete') {
      const done = this.open.filter((call) => call.id === event.data.toolCallId && call.agentId === agentId);
      this.open = this.open.filter((call) => !done.includes(call));
      if (EXITED.test(event.data.result?.content ?? '')) for (const call of done) call.endApproval?.();
    }
  }

  /** With its analysis on, the runtime runs a reading command unasked. A resume forgets the setting. */
  async prepare(session: CopilotSession): Promise<void> {
    const { effects } = this.gated;
    if (!effects.includes('command')) return;
    await session.rpc.options.update({ enableScriptSafety: !effects.includes('reading-command') });
  }

  get config(): Pick<SessionConfigBase, 'onPermissionRequest' | 'hooks'> {
    return {
      onPermissionRequest: async (request) => {
        const plain = describeRequest(request);
        const description = (request.kind === 'shell' && this.clis?.describe(plain)) || plain;
        const call = this.find(request.toolCallId);
        const { ok, text } = await this.ask(description, call);
        if (ok && description.effect === 'outside-write' && this.gated.outsideWrites) {
          const endApproval = this.clis?.approve(description);
          if (call) call.endApproval = endApproval;
        }
        // A rejection with no feedback would end the turn without a word.
        return ok ? { kind: 'approve-once' } : { kind: 'reject', feedback: text || 'This was not approved.' };
      },
      ...(this.gated.effects.includes('edit') && { hooks: { onPreToolUse: this.beforePatch } }),
    };
  }

  /** The gateway gates its own tools. This only makes them wait their turn. */
  callTool<R>(name: string, toolCallId: string, call: () => Promise<R>): Promise<R | ToolResult> {
    return this.gated.tools.includes(name) ? this.alone(this.find(toolCallId), call) : call();
  }

  /** Left to itself, the runtime asks file by file as it goes, so a patch that parked would be left half applied. */
  private readonly beforePatch: NonNullable<SessionConfigBase['hooks']>['onPreToolUse'] = async (use) => {
    const { toolName, toolArgs } = use;
    if (toolName !== 'apply_patch') return undefined;
    const detail = typeof toolArgs === 'string' ? toolArgs : JSON.stringify(toolArgs, null, 2);
    const call = this.open.find(({ name, input, asked }) => name === toolName && input === toolArgs && !asked);
    const { ok, text } = await this.ask({ effect: 'edit', detail }, call);
    return ok ? { permissionDecision: 'allow' } : { permissionDecision: 'deny', permissionDecisionReason: text };
  };

  /** Never throws, since the runtime would go ahead after a hook that did. */
  private async ask(description: Description, call?: OpenCall): Promise<ToolResult> {
    const { effect } = description;
    if (!(effect === 'outside-write' ? this.gated.outsideWrites : this.gated.effects.includes(effect))) return ALLOWED;
    const made = call && { name: call.name, input: call.input };
    try {
      return await this.alone(call, () => this.forward({ ...description, made, callId: randomUUID() }));
    } catch (error) {
      return { ok: false, text: `This did not run, because approval could not be asked for: ${reasonOf(error)}` };
    }
  }

  /**
   * The runtime starts none of a step's calls until all are answered. Were a second card to park the turn, a call
   * approved on the first would be cut off as it began. So each step gets one card, and other agents queue behind it.
   */
  private alone<R>(call: OpenCall | undefined, ask: () => Promise<R>): Promise<R | ToolResult> {
    if (call) {
      const taken = this.open.some((other) => other !== call && other.asked && other.agentId === call.agentId);
      if (taken) return Promise.resolve(ONE_AT_A_TIME);
      call.asked = true;
    }
    const answer = this.last.then(ask);
    this.last = answer.catch(() => undefined);
    return answer;
  }

  /** Two agents' models may give their calls the same id. */
  private find(id: string | undefined): OpenCall | undefined {
    const calls = this.open.filter((call) => call.id === id);
    return calls.find(({ asked }) => !asked) ?? calls[0];
  }
}
