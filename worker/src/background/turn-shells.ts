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

/** Passes a turn's background shells to the worker, which outlives the turn's runtime. */
export class TurnShells {
  /** How to say, for each shell, whether the runtime has told the agent of its end. */
  private readonly shells = new Map<string, (heard: boolean) => void>();
  private readonly turnOver: Promise<void>;
  private endTurn!: () => void;
  private looking = Promise.resolve();
  private anyDetached = false;
  private session?: CopilotSession;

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

  open(session: CopilotSession): void {
    this.session = session;
  }

  follow({ type, agentId }: SessionEvent): void {
    if (type === 'assistant.turn_start') void this.look({ modelIsAsked: !agentId });
  }

  /** A last look, while the runtime still answers. */
  async close(): Promise<void> {
    await this.look({ modelIsAsked: false });
    this.session = undefined;
  }

  /** The runtime is gone, so the agent will hear no more from it. */
  release(): void {
    for (const settle of this.shells.values()) settle(false);
    this.endTurn();
  }

  private look({ modelIsAsked }: { modelIsAsked: boolean }): Promise<void> {
    return (this.looking = this.looking.then(async () => {
      if (!this.anyDetached || !this.session) return;
      const listed = await atMost(LIST_MS, this.session.rpc.tasks.list()).catch(() => undefined);
      for (const task of listed?.tasks ?? []) {
        if (task.type !== 'shell' || task.attachmentMode !== 'detached') continue;
        const { command, pid, logPath, status } = task;
        if (!logPath) continue;
        if (status !== 'running') {
          if (modelIsAsked) this.shells.get(logPath)?.(true);
        } else if (pid && !this.shells.has(logPath)) {
          const shell = { command, pid, logPath, session: (await statusOf(pid))?.session };
          const heard = new Promise<boolean>((settle) => this.shells.set(logPath, settle));
          this.commands.keep(shell, this.start, { heard, turnOver: this.turnOver });
        }
      }
    }));
  }
}
