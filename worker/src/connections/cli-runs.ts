import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { onlyReads, subcommandsOf, type Cli } from '#worker-protocol';
import type { Caller } from '../gateway/requests.js';
import { reportCli } from '../gateway/tool-calls.js';
import { Masker } from '../secrets/masker.js';
import { tail } from '../text.js';
import { runStep } from '../turn/setup.js';
import { install } from './install.js';
import { WrapperCall, type Launch } from './launch.js';
import type { Approvals } from './read-only.js';

const LOGIN_SECONDS = 60;
const NOT_STARTED = 126;

interface Parts {
  clis: Cli[];
  approvals: Approvals;
  caller: Caller;
  /** The computer's home, and the folder for the tools' own. */
  home: string;
  homes: string;
  /** The turn's, and not the shell's: a variable that the agent exports must not send a token elsewhere. */
  env: Record<string, string>;
}

/** Answers one turn's wrappers. Each run is logged first, and a tool is installed and signed in at its first. */
export class CliRuns {
  private readonly ready = new Map<Cli, Promise<Omit<Launch, 'runId'>>>();

  constructor(private readonly parts: Parts) {}

  readonly answer = async (body: unknown, gone: AbortSignal): Promise<string> => {
    const call = WrapperCall.parse(body);
    if ('command' in call) return JSON.stringify(await this.begin(call.command, call.args, gone));
    const { ok, text } = await reportCli({ type: 'end', ...call }, this.parts.caller);
    if (!ok) throw new Error(text);
    return '';
  };

  /** Once the turn is over, nothing is written after this settles. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.ready.values());
  }

  private async begin(command: string, args: string[], gone: AbortSignal): Promise<Launch> {
    const { clis, approvals, caller } = this.parts;
    const cli = clis.find((one) => one.command === command);
    if (!cli) throw new Error(`${command} is not connected.`);
    const [runId, reads] = [randomUUID(), onlyReads(cli.readOnly, args)];
    const run = { runId, name: cli.name, subcommands: subcommandsOf(cli.readOnly, args), reads };
    const { ok, text } = await reportCli({ type: 'begin', ...run, approved: approvals.take(command, args) }, caller);
    if (!ok) throw new Error(text);
    try {
      const launch = await this.prepared(cli);
      gone.throwIfAborted();
      return { ...launch, runId };
    } catch (error) {
      await reportCli({ type: 'end', runId, exitCode: NOT_STARTED }, caller);
      throw error;
    }
  }

  /** A failure is not kept, so the next run tries again. */
  private prepared(cli: Cli): Promise<Omit<Launch, 'runId'>> {
    this.parts.caller.signal.throwIfAborted();
    const ready = this.ready.get(cli) ?? this.prepare(cli);
    this.ready.set(cli, ready);
    ready.catch(() => this.ready.delete(cli));
    return ready;
  }

  private async prepare(cli: Cli): Promise<Omit<Launch, 'runId'>> {
    const { caller, home, homes, env: turns } = this.parts;
    const { signal } = caller;
    const bin = await install(cli, home, { env: turns, signal });
    const HOME = join(homes, cli.name);
    await mkdir(HOME, { recursive: true, mode: 0o700 });
    const env = { ...cli.env, ...turns, HOME, PATH: `${bin}:${turns.PATH}` };
    if (cli.login) {
      signal.throwIfAborted();
      const options = { cwd: HOME, env, signal, limitSeconds: LOGIN_SECONDS, masker: new Masker(cli.secrets) };
      const { output, problem } = await runStep(`set -e\n${cli.login}`, options);
      const advice = 'If the token was refused, your owner can replace it in App Home, under Tools.';
      if (problem) throw new Error(`Signing in to ${cli.title} ${problem}.\n${tail(output.trim(), 1000)}\n${advice}`);
    }
    return { path: join(bin, cli.command), env, secrets: cli.secrets };
  }
}
