import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { MAX_BACKGROUND_COMMANDS, MAX_COMMAND_LINE, type Start } from '#worker-protocol';
import type { Link } from '../gateway/link.js';
import { head, reasonOf, warn } from '../text.js';
import { killProcessesOf, killSession, statusOf } from '../turn/processes.js';
import { resultOf, type Shell } from './shell.js';

const CHECK_MS = 250;

interface Kept {
  shell: Shell;
  start: Pick<Start, 'turnId' | 'conversationId' | 'key'>;
  /** The gateway has stored its start. */
  stored: boolean;
}

interface OfTurn {
  /** Whether the agent learnt of the command's end within the turn. */
  heard: Promise<boolean>;
  /** The turn's processes carry the mark, and are gone once it is over. */
  mark: string;
  turnOver: Promise<unknown>;
}

/** The commands on this computer that may outlive their turns. */
export class BackgroundCommands {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly link: Pick<Link, 'report'>) {}

  /** The gateway has those killed that it finds no record of, so it must not hear of one that is still on its way. */
  known(): string[] {
    return [...this.kept].flatMap(([id, { stored }]) => (stored ? [id] : []));
  }

  of(conversationId: string): Shell[] {
    return [...this.kept.values()].flatMap(({ start, shell }) =>
      start.conversationId === conversationId ? [shell] : [],
    );
  }

  keep(shell: Shell, start: Kept['start'], turn: OfTurn): void {
    if (this.kept.size >= MAX_BACKGROUND_COMMANDS) return;
    const [commandId, kept] = [randomUUID(), { shell, start, stored: false }];
    const { turnId, key } = start;
    const hideKey = (text: string): string => text.replaceAll(key, '[turn key]');
    this.kept.set(commandId, kept);
    const command = head(hideKey(shell.command), MAX_COMMAND_LINE);
    void this.link.report({ type: 'command-started', turnId, commandId, command }).then(() => (kept.stored = true));

    const follow = async (): Promise<void> => {
      while (shell.session && (await statusOf(shell.session))) await delay(CHECK_MS);
      const [heard, { exitCode, output }] = await Promise.all([turn.heard, resultOf(shell)]);
      this.kept.delete(commandId);
      const { logPath } = shell;
      void this.link.report({ type: 'command-ended', commandId, heard, exitCode, output: hideKey(output), logPath });
      await turn.turnOver;
      await this.sweep(turn.mark);
    };
    follow().catch((error: unknown) => warn(reasonOf(error)));
  }

  kill(commandId: string): void {
    const session = this.kept.get(commandId)?.shell.session;
    if (session) killSession(session).catch((error: unknown) => warn(reasonOf(error)));
  }

  /** Kills what a turn started, but for its background commands. */
  sweep(mark: string): Promise<void> {
    const spared = [...this.kept.values()].flatMap(({ shell }) => shell.session ?? []);
    return killProcessesOf(mark, spared);
  }
}
