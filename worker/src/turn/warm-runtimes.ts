import type { CopilotClient } from '@github/copilot-sdk';
import type { Start } from '#worker-protocol';
import { atMost } from '../wait.js';
import { processesOf } from './processes.js';

/** Each holds about 80 MB of its own. */
const MOST_KEPT = 2;
/** A runtime grows by about half a megabyte with each, and gives none of it back. */
const MOST_TURNS = 50;
const KEPT_MS = 5 * 60_000;
const ANSWER_MS = 5000;

/** A runtime's process, and what was fixed when it started. */
export interface Started {
  client: CopilotClient;
  /** Its first turn's id, which it and all that it starts carry. */
  mark: string;
  env: Record<string, string>;
  kind?: string;
  /** How many it has finished. */
  turns: number;
}

/** Turns of one kind can share a runtime. A job has no kind, since its servers and secrets come with the process. */
export function kindOf({ brief, model, secrets }: Start): string | undefined {
  const isJob = brief.setup.length > 0 || !!secrets?.length || Object.keys(brief.mcp ?? {}).length > 0;
  const hasFollowUps = brief.mode === 'empty' || brief.keepsCommands;
  return isJob || !hasFollowUps ? undefined : JSON.stringify([brief.mode, brief.directory, model.via]);
}

/** The runtimes of the conversations that last spoke. A new one spends a third of a second before its first model call. */
export class WarmRuntimes {
  /** By conversation, oldest first. */
  private readonly idle = new Map<string, { started: Started; timer: NodeJS.Timeout }>();

  /** Takes only a runtime that has left no other process, so nothing of one turn runs on into the next. */
  async keep(conversationId: string, started: Started): Promise<boolean> {
    if (!started.kind || ++started.turns >= MOST_TURNS) return false;
    if ((await processesOf(started.mark)).length !== 1 || !(await answers(started))) return false;
    const timer = setTimeout(() => void this.drop(conversationId), KEPT_MS);
    this.idle.set(conversationId, { started, timer });
    await Promise.all([...this.idle.keys()].slice(0, -MOST_KEPT).map((id) => this.drop(id)));
    return true;
  }

  /** One that will not do is stopped, since two must not share a conversation's files. */
  async take(start: Start): Promise<Started | undefined> {
    const started = this.remove(start.conversationId);
    if (started && started.kind === kindOf(start) && (await answers(started))) return started;
    await started?.client.forceStop();
    return undefined;
  }

  async dropAll(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((id) => this.drop(id)));
  }

  private async drop(conversationId: string): Promise<void> {
    await this.remove(conversationId)?.client.forceStop();
  }

  private remove(conversationId: string): Started | undefined {
    const kept = this.idle.get(conversationId);
    clearTimeout(kept?.timer);
    this.idle.delete(conversationId);
    return kept?.started;
  }
}

const answers = async ({ client }: Started): Promise<boolean> =>
  !!(await atMost(ANSWER_MS, client.ping()).catch(() => undefined));
