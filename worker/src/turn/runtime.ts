import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CopilotClient, type CopilotSession, type SessionConfigBase, type Tool } from '@github/copilot-sdk';
import type { Helper, Start, ToolCall } from '#worker-protocol';
import type { Gate } from '../access/gate.js';
import { backgroundAdvice, PROCESSES_END } from '../background/advice.js';
import type { DriverWait } from '../screen/driver-wait.js';
import { giveShellsSecrets, spareVariables } from '../secrets/secret-variables.js';
import { reasonOf, warn } from '../text.js';
import { resultForModel, type LocalResult } from '../tools/local-half.js';
import { cloneConfig } from './clone-config.js';
import type { Computer } from './computer.js';
import { emptyModeConfig } from './helper.js';
import { keepSubAgentsOnModel, modelConfig, modelVariables } from './model-access.js';
import { forgetRenewal, renewShells } from './renewal.js';
import { kindOf, type Started } from './warm-runtimes.js';

export type BeforeTool = NonNullable<NonNullable<SessionConfigBase['hooks']>['onPreToolUse']>;

export interface SessionParts {
  cwd: string;
  env: Record<string, string>;
  callTool(call: ToolCall, givenUp?: AbortSignal): Promise<LocalResult>;
  onEvent: SessionConfigBase['onEvent'];
  gate: Gate;
  driverWait: DriverWait;
  beforeTool: BeforeTool;
  /** Follows the brief's instructions. */
  advice?: string;
}

/** The runtime's own agents would get every tool, so a runtime that once kept them on is given no way to start any. */
let helpersAreSafe = true;

/** One turn's Copilot runtime, and the conversation's session in it. Each turn opens the session anew, with its own key. */
export class Runtime {
  private readonly started: Started;
  private readonly folder: string;

  constructor(
    private readonly start: Start,
    private readonly computer: Computer,
    private readonly parts: SessionParts,
    private readonly warm?: Started,
  ) {
    this.folder = join(computer.environment.HOME, '.adjutant', 'conversations', start.conversationId);
    this.started = warm ?? this.prepare();
  }

  get client(): CopilotClient {
    return this.started.client;
  }

  get mark(): string {
    return this.started.mark;
  }

  private prepare(): Started {
    const { start, parts, computer } = this;
    const client = new CopilotClient({
      mode: start.brief.mode === 'empty' ? 'empty' : 'copilot-cli',
      baseDirectory: this.folder,
      workingDirectory: parts.cwd,
      useLoggedInUser: false,
      env: { ...parts.env, ...spareVariables(start.secrets), ...modelVariables(computer) },
    });
    return { client, mark: start.turnId, kind: kindOf(start), env: parts.env, turns: 0 };
  }

  /** `forgot` says that the conversation had a history, and this session lacks it. */
  async open(): Promise<{ session: CopilotSession; forgot: boolean }> {
    await mkdir(this.folder, { recursive: true });
    if (!this.warm) await this.client.start();
    return this.openSession();
  }

  /** For a session that is closed. Says whether the runtime stays for the conversation's next turn. */
  async close(mayStay: boolean): Promise<boolean> {
    const stays = mayStay && (await this.computer.warm.keep(this.start.conversationId, this.started));
    if (!stays) await this.client.forceStop();
    await Promise.all([this.disownShells(), forgetRenewal(this.started)]).catch((error: unknown) =>
      warn(reasonOf(error)),
    );
    return stays;
  }

  private async openSession(): ReturnType<Runtime['open']> {
    const hasHistory = existsSync(this.historyMark);
    const helper = helpersAreSafe ? this.start.brief.helper : undefined;
    const config = configOf(this.start, this.computer, this.parts, helper);
    const resumed = hasHistory ? await this.resume(config) : undefined;
    const session = resumed ?? (await this.create(config));
    if (helper && !(await this.dropBuiltInAgents(session))) {
      if (helpersAreSafe) warn(`The runtime keeps its built-in agents on, so there is no ${helper.name} helper.`);
      helpersAreSafe = false;
      await session.disconnect();
      return this.openSession();
    }
    await this.parts.gate.prepare(session);
    await keepSubAgentsOnModel(session, this.start);
    await giveShellsSecrets(session, join(this.folder, 'secrets.sh'), this.start.secrets);
    if (this.warm && this.start.brief.mode !== 'empty') {
      // A kept runtime remembers the instruction files that it read in an earlier turn.
      await Promise.all([session.rpc.instructions.reload(), renewShells(session, this.warm, this.parts.env)]);
    }
    return { session, forgot: hasHistory && !resumed };
  }

  /** A session can be resumed only once it holds a message. */
  async noteHistory(): Promise<void> {
    await writeFile(this.historyMark, '');
  }

  /** A detached shell kills itself a minute after its runtime's last heartbeat, unless it finds no heartbeat at all. */
  private async disownShells(): Promise<void> {
    await rm(join(this.sessionState, 'detached-shells'), { recursive: true, force: true });
  }

  private get sessionState(): string {
    return join(this.folder, 'session-state', this.start.conversationId);
  }

  private get historyMark(): string {
    return `${this.folder}.begun`;
  }

  /** This is not a session option, and a resume forgets it. */
  private async dropBuiltInAgents({ rpc }: CopilotSession): Promise<boolean> {
    const answer = await rpc.options.update({ includedBuiltinAgents: [] }).catch(async () => {
      // A runtime that has died has not refused.
      await this.client.ping();
    });
    return answer?.success === true;
  }

  private async resume(config: SessionConfigBase): Promise<CopilotSession | undefined> {
    try {
      return await this.client.resumeSession(this.start.conversationId, config);
    } catch (error) {
      // A runtime that has died is no reason to give up the history.
      await this.client.ping();
      warn(`Conversation ${this.start.conversationId} cannot be resumed: ${reasonOf(error)}`);
      return undefined;
    }
  }

  private async create(config: SessionConfigBase): Promise<CopilotSession> {
    const state = this.sessionState;
    if (existsSync(state)) {
      const setAside = join(this.folder, 'unreadable-session');
      await rm(setAside, { recursive: true, force: true });
      await rename(state, setAside);
    }
    return this.client.createSession({ ...config, sessionId: this.start.conversationId });
  }
}

function configOf(start: Start, computer: Computer, parts: SessionParts, helper?: Helper): SessionConfigBase {
  const { brief } = start;
  const tools = brief.tools.map((definition): Tool => ({
    ...definition,
    // The runtime has a hidden create_pull_request of its own, which would take the call.
    overridesBuiltInTool: true,
    skipPermission: true,
    defer: 'never',
    handler: async (input, { toolCallId, signal }) => {
      // Not the model's own id: some models number their calls from zero in every reply.
      const call = { callId: randomUUID(), name: definition.name, input };
      return resultForModel(await parts.gate.callTool(call.name, toolCallId, () => parts.callTool(call, signal)));
    },
  }));
  const shared: SessionConfigBase = {
    ...modelConfig(start, computer),
    tools,
    streaming: true,
    workingDirectory: parts.cwd,
    onEvent: (event) => {
      parts.gate.follow(event);
      parts.onEvent?.(event);
    },
  };
  if (brief.mode === 'empty') return { ...shared, ...emptyModeConfig(brief, helper) };
  const processes = brief.keepsCommands ? backgroundAdvice(computer.commands.of(start.conversationId)) : PROCESSES_END;
  const gated = parts.gate.config;
  // Offline and with nobody to ask, the runtime itself leaves out its web and question tools.
  return {
    ...shared,
    systemMessage: {
      mode: 'append',
      content: [brief.instructions, parts.advice, processes].filter(Boolean).join('\n\n'),
    },
    coauthorEnabled: false,
    ...cloneConfig(start, parts.cwd),
    ...gated,
    hooks: {
      onPreToolUse: async (...use) =>
        (await parts.driverWait.beforeTool()) ??
        (await gated.hooks?.onPreToolUse?.(...use)) ??
        parts.beforeTool(...use),
    },
  };
}
