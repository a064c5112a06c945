import { setTimeout as delay } from 'node:timers/promises';
import type { ToolResult } from '#worker-protocol';
import type { Screens } from './screens.js';

const ASK_AGAIN_MS = 200;
const NOT_RUN = 'This did not run, because a person is in control of your screen.';

/** Holds one turn's actions while a person drives. The gateway says so in the thread, and parks a long wait. */
export class DriverWait {
  private waiting?: Promise<string | undefined>;

  constructor(
    private readonly screens: Pick<Screens, 'isDriven'>,
    private readonly askGateway: () => Promise<ToolResult>,
  ) {}

  get isWaiting(): boolean {
    return this.waiting !== undefined;
  }

  /** For the runtime's hook, which every tool of the agent and its sub-agents passes. */
  async beforeTool(): Promise<{ permissionDecision: 'deny'; permissionDecisionReason: string } | undefined> {
    const reason = await this.refusal();
    return reason === undefined ? undefined : { permissionDecision: 'deny', permissionDecisionReason: reason };
  }

  /** A person may have taken control while a call waited for its approval. */
  async after(permission: ToolResult): Promise<ToolResult> {
    const text = permission.ok ? await this.refusal() : undefined;
    return text === undefined ? permission : { ok: false, text };
  }

  /** Gives why the action must not run, if so. It never throws, since the runtime goes ahead after a hook that does. */
  private async refusal(): Promise<string | undefined> {
    if (!this.screens.isDriven) return undefined;
    return (this.waiting ??= this.wait()
      .catch(() => NOT_RUN)
      .finally(() => (this.waiting = undefined)));
  }

  private async wait(): Promise<string | undefined> {
    while (this.screens.isDriven) {
      const { ok, text } = await this.askGateway();
      if (!ok) return text;
      if (this.screens.isDriven) await delay(ASK_AGAIN_MS);
    }
    return undefined;
  }
}
