import { EventEmitter, once } from 'node:events';
import type { SessionEvent } from '@github/copilot-sdk';
import { z } from 'zod';
import type { Ending } from '#worker-protocol';
import { IMAGES_DROPPED } from '../files/opening.js';
import { modelFailure } from './failures.js';
import { START_HELPER } from './helper.js';
import type { Recorder } from './recorder.js';
import { detailOf, titleOf } from './step-detail.js';

// These only wait for a sub-agent, which has events of its own for as long as it is well.
const WAITING_FOR_AGENTS = ['task', 'read_agent'];

const Command = z.object({ command: z.string() });
const BackgroundCommand = z.union([
  Command.extend({ mode: z.literal('async') }),
  Command.extend({ detach: z.literal(true) }),
]);

/** Follows a session's events: records what the agent says and does, and knows what it is busy with. */
export class Progress extends EventEmitter<{ idle: []; failure: [Ending]; 'calls-done': [] }> {
  lastEventAt = performance.now();
  /** Whether the model has stopped. A command that it left running may wake it again. */
  idle = false;
  private readonly sentToBackground = new Set<string>();
  private readonly unsaid = new Map(IMAGES_DROPPED);
  private readonly calls = new Map<string, { name: string; input: string; waits: boolean }>();

  /** A `helper` is shown as one call, without those that it makes. */
  constructor(
    private readonly recorder: Recorder,
    private readonly helper?: string,
  ) {
    super();
  }

  get isRunningTool(): boolean {
    return [...this.calls.values()].some(({ waits }) => !waits);
  }

  /**
   * The runtime wakes the model when a sub-agent or a slow command is done, so the turn waits for those. A command that
   * the agent itself sent to the background is taken for a server, which would never be done.
   */
  awaits({ type, status, command = '' }: { type: string; status: string; command?: string }): boolean {
    return status === 'running' && (type === 'agent' || (type === 'shell' && !this.sentToBackground.has(command)));
  }

  async callsDone(): Promise<void> {
    if (this.calls.size) await once(this, 'calls-done');
  }

  recordUnfinishedCalls(): void {
    for (const id of this.calls.keys()) this.finishCall(id, 'The turn ended before this call did.', false);
  }

  readonly follow = (event: SessionEvent): void => {
    this.lastEventAt = performance.now();
    if (this.helper && event.agentId) return;
    if (event.type === 'tool.execution_start') {
      const { toolCallId, toolName, arguments: input } = event.data;
      const helper = toolName === START_HELPER ? this.helper : undefined;
      const name = helper ? `${helper}: ${detailOf(input)}` : titleOf(toolName, input);
      const waits = WAITING_FOR_AGENTS.includes(toolName);
      this.calls.set(toolCallId, { name, input: JSON.stringify(input ?? {}), waits });
      this.recorder.step(helper ?? toolName, detailOf(input));
      const background = BackgroundCommand.safeParse(input).data;
      if (background) this.sentToBackground.add(background.command);
    } else if (event.type === 'tool.execution_complete') {
      const { toolCallId, result, error, success } = event.data;
      this.finishCall(toolCallId, result?.content ?? error?.message ?? '', success);
    } else if (!event.agentId) this.followMainAgent(event);
  };

  private followMainAgent(event: SessionEvent): void {
    switch (event.type) {
      case 'user.message':
      case 'assistant.turn_start':
        this.idle = false;
        return;
      case 'assistant.message_delta':
        return this.recorder.write(event.data.messageId, event.data.deltaContent);
      case 'assistant.message':
        return this.recorder.say(event.data.content);
      case 'session.warning':
        return this.warnOnce(event.data.warningType);
      case 'session.error':
        return void this.emit('failure', modelFailure(event.data));
      case 'assistant.idle':
      case 'session.idle':
        this.idle = true;
        return void this.emit('idle');
      default:
    }
  }

  private warnOnce(type: string): void {
    const words = this.unsaid.get(type);
    this.unsaid.delete(type);
    if (words) this.recorder.say(words);
  }

  private finishCall(id: string, output: string, ok: boolean): void {
    const call = this.calls.get(id);
    if (!call) return;
    this.calls.delete(id);
    this.recorder.tool({ name: call.name, input: call.input, output, ok });
    if (!this.calls.size) this.emit('calls-done');
  }
}
