import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { CopilotSession, MessageOptions, SessionEvent } from '@github/copilot-sdk';
import { leftOutIn, type Ending, type Permission, type Start, type ToolCall, type ToolResult } from '#worker-protocol';
import { Gate } from '../access/gate.js';
import { TurnShells } from '../background/turn-shells.js';
import { TurnClis } from '../connections/turn-clis.js';
import { caveatsOf, openingOf } from '../files/opening.js';
import { saveFiles } from '../files/save-files.js';
import { fetchFile } from '../gateway/fetch-file.js';
import type { Caller } from '../gateway/requests.js';
import { awaitHandBack, forwardPermission } from '../gateway/tool-calls.js';
import { DriverWait } from '../screen/driver-wait.js';
import { TurnSecrets } from '../secrets/turn-secrets.js';
import { reasonOf, tail, warn } from '../text.js';
import { callTool } from '../tools/call-tool.js';
import type { LocalResult } from '../tools/local-half.js';
import { atMost } from '../wait.js';
import type { Computer } from './computer.js';
import { environmentOf } from './environment.js';
import { failed, RUNTIME_DIED, stalled } from './failures.js';
import { offeringHome } from './home-offer.js';
import { runLiveStep } from './live-step.js';
import { awaitServers } from './mcp-servers.js';
import { Progress } from './progress.js';
import { Recorder } from './recorder.js';
import { Runtime } from './runtime.js';
import { Steering } from './steering.js';

const SETUP_SECONDS = 20 * 60;
const CHECK_MS = 250;
const LAST_CALL_MS = 2000;
const SHUTDOWN_MS = 3000;
/** A runtime says nothing while it starts, which on a busy machine can outlast a short limit on silence. */
const STARTING_MS = 60_000;

const INCOMPLETE = 'Your clone is incomplete. Say so in your report if it limits what you could do or check.';
const FINISHED: Ending = { status: 'finished' };
const FORGOT = 'I could not recover the earlier part of this conversation, so I am starting afresh.';

/** One turn, from its set-up steps to the last of its processes. */
export class TurnRun {
  readonly steering: Steering;
  private readonly shells: TurnShells;
  private readonly secrets: TurnSecrets;
  private readonly clis: TurnClis;
  private readonly recorder: Recorder;
  private readonly progress: Progress;
  private readonly driverWait: DriverWait;
  private readonly place: { cwd: string; env: Record<string, string> };
  private readonly over = new AbortController();
  private readonly stopping = new AbortController();
  private readonly ending: Promise<Ending>;
  private settle!: (ending: Ending) => void;
  private runtime?: Runtime;
  private session?: CopilotSession;

  constructor(
    private readonly start: Start,
    private readonly computer: Computer,
    onSteered: (id: string) => void,
  ) {
    this.secrets = new TurnSecrets(start);
    this.recorder = new Recorder(start, computer.link, this.secrets.masker);
    this.progress = new Progress(this.recorder, start.brief.helper?.name);
    this.driverWait = new DriverWait(computer.screens, () =>
      this.recorder.stored.then(() => awaitHandBack(this.caller)),
    );
    this.shells = new TurnShells(start, computer.commands);
    this.steering = new Steering({
      taken: (id) => {
        this.recorder.steered(id);
        onSteered(id);
      },
      settled: () => void this.finishUnlessWaiting(),
    });
    this.clis = new TurnClis(start, computer, this.caller);
    const env = this.clis.onPath(environmentOf(start, computer));
    this.place = { cwd: join(computer.environment.HOME, start.brief.directory), env };
    this.ending = new Promise((resolve) => (this.settle = resolve));
  }

  /** What the turn's processes carry. */
  get mark(): string {
    return this.runtime?.mark ?? this.start.turnId;
  }

  /** Never fails: whatever goes wrong becomes the turn's ending. */
  async run(prompt: string): Promise<void> {
    const takeKeyBack = this.computer.desktop.lendKey(this.start.key);
    this.work(prompt).catch((error: unknown) => this.end(failed(`The agent could not run: ${reasonOf(error)}`)));
    const ending = await this.ending;
    takeKeyBack();
    await this.shells.close();
    // An answer is reported at once. Anything else waits for what the runtime says as it is cut off.
    // So does one with a connection's tool to kill, whose end would set a live runtime to work again.
    const atOnce = ending.status === 'finished' && !(await this.clis.anyRunning());
    if (!atOnce) await this.shutDown();
    await this.clis.close();
    this.progress.recordUnfinishedCalls();
    const acknowledged = this.recorder.end(ending);
    if (atOnce) await this.shutDown({ runtimeMayStay: !this.shells.anyDetached });
    await acknowledged;
  }

  /** The turn has ended outside. A running call may be about to say why, and the session should remember that. */
  stop(): void {
    this.stopping.abort();
    this.steering.close();
    void atMost(LAST_CALL_MS, this.progress.callsDone()).then(() => this.end(failed('The turn was stopped.')));
  }

  private end(ending: Ending): void {
    this.steering.close();
    this.settle(ending);
    this.over.abort();
  }

  private async work(prompt: string): Promise<void> {
    await Promise.all([this.clis.open(), mkdir(this.place.cwd, { recursive: true })]);
    const leftOut = await this.setUp();
    const opening = await this.takeFiles(leftOut.length ? [prompt, '', INCOMPLETE, ...leftOut].join('\n') : prompt);
    const warm = await this.computer.warm.take(this.start);
    if (this.over.signal.aborted || this.stopping.signal.aborted) return warm?.client.forceStop();

    this.progress.on('failure', (ending) => this.end(ending));
    this.progress.on('idle', () => void this.finishUnlessWaiting());
    const gate = new Gate(this.start.brief.gated, this.askPermission, this.clis);
    const parts = {
      ...this.place,
      gate,
      advice: this.clis.advice,
      driverWait: this.driverWait,
      beforeTool: this.shells.beforeTool,
      onEvent: this.follow,
      callTool: this.callTool,
    };
    const runtime = (this.runtime = new Runtime(this.start, this.computer, parts, warm));
    void this.watch(runtime);
    // A turn that ended meanwhile may have been cleared away before its runtime had started.
    const { session, forgot } = await runtime.open().finally(() => {
      if (this.over.signal.aborted) void runtime.client.forceStop();
    });
    this.session = session;
    this.over.signal.throwIfAborted();
    if (forgot) this.recorder.say(FORGOT);
    this.shells.open(session, runtime.mark);
    const missing = await awaitServers(session, this.start.brief, this.recorder);
    this.over.signal.throwIfAborted();
    await session.send({ ...opening, prompt: opening.prompt + missing });
    if (!this.stopping.signal.aborted && !this.over.signal.aborted) this.steering.open(session);
    await runtime.noteHistory();
  }

  private readonly askPermission = async (permission: Permission): Promise<ToolResult> => {
    // Asking may park the turn, and what was said before belongs in the reply.
    await this.recorder.stored;
    return this.driverWait.after(await forwardPermission(this.secrets.hideIn(permission), this.caller));
  };

  private readonly follow = (event: SessionEvent): void => {
    for (const part of [this.progress, this.steering, this.shells]) part.follow(event);
  };

  /** Gives what the steps say that the clone lacks. */
  private async setUp(): Promise<string[]> {
    const { signal } = this.over;
    const leftOut: string[] = [];
    for (const [place, { name, command }] of this.start.brief.setup.entries()) {
      if (signal.aborted) break;
      const options = { ...this.place, limitSeconds: SETUP_SECONDS, signal, masker: this.secrets.masker };
      const run = (): ReturnType<typeof runLiveStep> => runLiveStep({ place, command }, options, this.recorder);
      const isLast = place === this.start.brief.setup.length - 1;
      const { output, problem } = await (isLast ? offeringHome(this.start, this.computer, options, run) : run());
      this.recorder.setup({ name, output, ok: !problem });
      if (problem) {
        const lines = [`The set-up step "${name}" ${problem}.`, ...leftOut.slice(0, 2), tail(output.trim(), 1000)];
        this.end({ status: 'blocked', reason: lines.join('\n').trim() });
      }
      leftOut.push(...leftOutIn(output));
    }
    return leftOut;
  }

  private get caller(): Caller {
    return { socketPath: this.computer.socket, key: this.start.key, signal: this.over.signal };
  }

  private async takeFiles(prompt: string): Promise<MessageOptions> {
    const { turnId, brief, model } = this.start;
    const where = { cwd: this.place.cwd, turnId };
    const files = await saveFiles(brief.files ?? [], where, (place) => fetchFile(place, this.caller));
    for (const caveat of caveatsOf(files, model.blind)) this.recorder.say(caveat);
    return openingOf(prompt, files, model.blind);
  }

  private readonly callTool = async (call: ToolCall, givenUp?: AbortSignal): Promise<LocalResult> => {
    // A call may end the turn, and what was said before it belongs in the reply.
    await this.recorder.stored;
    const cancelled = AbortSignal.any([this.over.signal, this.stopping.signal, ...(givenUp ? [givenUp] : [])]);
    const bench = { cwd: this.place.cwd, desktop: this.computer.desktop, blind: !!this.start.model.blind, cancelled };
    return callTool(call, bench, this.caller, this.secrets);
  };

  private async finishUnlessWaiting(): Promise<void> {
    if (!this.progress.idle) return;
    const listed = await this.session?.rpc.tasks.list().catch(() => undefined);
    const waiting = listed?.tasks.some((task) => this.progress.awaits(task));
    if (this.progress.idle && !waiting && !this.steering.isPending) this.end(FINISHED);
  }

  /** A runtime that dies or hangs sends no event, so it has to be asked. */
  private async watch({ client }: Runtime): Promise<void> {
    const { stallSeconds } = this.start;
    const startedAt = performance.now();
    let excusedAt = startedAt;
    while (!this.over.signal.aborted) {
      await delay(CHECK_MS);
      try {
        const answers = this.session && (await atMost(CHECK_MS * 4, client.ping()));
        if ((answers && (this.progress.isRunningTool || this.driverWait.isWaiting)) || !this.computer.link.isUp)
          excusedAt = performance.now();
      } catch {
        return this.end(RUNTIME_DIED);
      }
      if (!this.session && performance.now() - startedAt < STARTING_MS) excusedAt = performance.now();
      const silentMs = performance.now() - Math.max(excusedAt, this.progress.lastEventAt);
      if (silentMs > stallSeconds * 1000 && !this.over.signal.aborted) this.giveUpWaiting();
    }
  }

  private giveUpWaiting(): void {
    const { stallSeconds } = this.start;
    if (!this.progress.idle) return this.end(stalled(stallSeconds));
    // The model has answered, and only what it left running holds the turn open.
    this.recorder.say(`Something I had started was still running ${stallSeconds} seconds later, so it was stopped.`);
    this.end(FINISHED);
  }

  private async shutDown({ runtimeMayStay = false } = {}): Promise<void> {
    const politely = async (): Promise<boolean> => {
      if (!this.progress.idle) await this.session?.abort();
      await this.session?.disconnect();
      return true;
    };
    const closed = await atMost(SHUTDOWN_MS, politely()).catch(() => false);
    const stays = await this.runtime?.close(runtimeMayStay && !!closed);
    if (!stays) await this.computer.commands.sweep(this.mark).catch((error: unknown) => warn(reasonOf(error)));
    this.shells.release();
  }
}
