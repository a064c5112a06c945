import { randomUUID } from 'node:crypto';
import type { CopilotSession, SessionEvent } from '@github/copilot-sdk';
import { z } from 'zod';
import type { Start } from '#worker-protocol';
import { statusOf } from '../turn/processes.js';
import type { BeforeTool } from '../turn/runtime.js';
import { atMost } from '../wait.js';
import type { BackgroundCommands } from './background-commands.js';

const LIST_MS = 3000;

const AsyncCommand = z.looseObject({ mode: z.literal('async'), shellId: z.string().optional() });
/** How read_bash and stop_bash tell of an end. */
const TOLD_OF_END = /<(?:detached )?command with (?:shellId|id): (\S+) (?:completed|stopped)[^<>]*>\s*$/;

/** Passes a turn's background shells to the worker, which outlives the turn's runtime. */
export class TurnShells {
  anyDetached = false;
  /** By log, since an id may be used again. `told`: the runtime has put its end before the model. */
  private readonly shells = new Map<string, { id: string; told: boolean; settle(heard: boolean): void }>();
  private closed = false;
  private readonly turnOver: Promise<void>;
  private endTurn!: () => void;
  private steps = Promise.resolve();
  private runtime?: { session: CopilotSession; mark: string };

  constructor(
    private readonly start: Start,
    private readonly commands: BackgroundCommands,
  ) {
    this.turnOver = new Promise((resolve) => (this.endTurn = resolve));
  }

  /** An attached shell writes to its runtime, so only a detached one can outlive it. */
  readonly beforeTool: BeforeTool = ({ toolName, toolArgs }) => {
    const input = this.start.brief.keepsCommands && toolName === 'bash' && AsyncCommand.safeParse(toolArgs).data;
    if (!input) return undefined;
    this.anyDetached = true;
    // Each runtime counts from zero, and signals a shell through a file named by its id.
    return { modifiedArgs: { ...input, detach: true, shellId: input.shellId ?? randomUUID().slice(0, 8) } };
  };

  open(session: CopilotSession, mark: string): void {
    this.runtime = { session, mark };
  }

  follow(event: SessionEvent): void {
    if (this.closed) return;
    if (event.type === 'tool.execution_complete') {
      this.noteTold(TOLD_OF_END.exec(event.data.result?.content ?? '')?.[1]);
      this.inOrder(() => this.look());
    } else if (event.type === 'system.notification' && event.data.kind.type === 'shell_detached_completed') {
      this.noteTold(event.data.kind.shellId);
    } else if (event.type === 'assistant.message' && !event.agentId) {
      // Only an answer shows that the model has read it, since the turn may end first.
      this.inOrder(() => this.shells.forEach((shell) => shell.told && shell.settle(true)));
    }
  }

  /** A last look, while the runtime still answers. */
  async close(): Promise<void> {
    this.closed = true;
    this.inOrder(() => this.look());
    await this.steps;
  }

  /** The runtime is gone, so the agent will hear no more from it. */
  release(): void {
    for (const shell of this.shells.values()) shell.settle(false);
    this.endTurn();
  }

  /** Events count in their order, although a look takes time. */
  private inOrder(step: () => Promise<void> | void): void {
    this.steps = this.steps.then(step);
  }

  private noteTold(id: string | undefined): void {
    this.inOrder(() => this.shells.forEach((shell) => (shell.told ||= shell.id === id)));
  }

  private async look(): Promise<void> {
    if (!this.anyDetached || !this.runtime) return;
    const { session, mark } = this.runtime;
    const listed = await atMost(LIST_MS, session.rpc.tasks.list()).catch(() => undefined);
    for (const task of listed?.tasks ?? []) {
      if (task.type !== 'shell' || task.attachmentMode !== 'detached') continue;
      const { id, command, pid, logPath } = task;
      if (!pid || !logPath || this.shells.has(logPath)) continue;
      const shell = { command, pid, logPath, session: (await statusOf(pid))?.session };
      const heard = new Promise<boolean>((settle) => this.shells.set(logPath, { id, told: false, settle }));
      this.commands.keep(shell, this.start, { heard, mark, turnOver: this.turnOver });
    }
  }
}
