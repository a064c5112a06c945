import { mkdir, writeFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import type { Cli, Start } from '#worker-protocol';
import type { Description } from '../access/describe.js';
import { script } from '../desktop/set-up.js';
import type { Caller } from '../gateway/requests.js';
import { serveCommands } from '../local-server.js';
import { reasonOf, warn } from '../text.js';
import type { Computer } from '../turn/computer.js';
import { environmentOf } from '../turn/environment.js';
import { killProcessesOf, markOf, processesOf } from '../turn/processes.js';
import { CliRuns } from './cli-runs.js';
import { foldersOf, wipeConnections, type Folders } from './folders.js';
import { Approvals, useOf } from './read-only.js';

/** One turn's connections. The agent's shell gets wrappers, and only the real tools get the credentials. */
export class TurnClis {
  private readonly clis: Cli[];
  private readonly folders: Folders;
  private readonly approvals = new Approvals();
  private readonly runs: CliRuns;
  /** Not the turn's own mark, from which a background command is spared. */
  private readonly mark: string;
  private opened?: Promise<Server>;

  constructor(start: Start, computer: Computer, caller: Caller) {
    this.clis = start.clis ?? [];
    this.folders = foldersOf(start.conversationId);
    this.mark = `${start.turnId}-cli`;
    this.runs = new CliRuns({
      clis: this.clis,
      approvals: this.approvals,
      caller,
      home: computer.environment.HOME,
      homes: this.folders.homes,
      env: { ...environmentOf(start, computer), ...markOf(this.mark) },
    });
  }

  /** The same environment, with the wrappers first on its PATH. */
  onPath(env: Record<string, string>): Record<string, string> {
    return this.clis.length ? { ...env, PATH: `${this.bin}:${env.PATH}` } : env;
  }

  /** For the agent's instructions. */
  get advice(): string | undefined {
    const lines = this.clis.map((cli) => `- ${cli.title}: \`${cli.command}\`. Its skill is ${this.skillOf(cli)}`);
    return lines.length ? ['Before you first use one of these tools, view its skill.', ...lines].join('\n') : undefined;
  }

  async open(): Promise<void> {
    if (this.clis.length) await (this.opened = this.write());
  }

  /** Says more of a shell command that uses a tool. The runtime cannot know which of those only read. */
  describe(command: Description): Description {
    const use = useOf(command.detail, this.clis);
    if (!use) return command;
    const effect = use.writes?.length === 0 ? 'command' : 'outside-write';
    return { ...command, effect, connections: use.clis.map(({ name }) => name) };
  }

  /** Gives the way to end the approval. */
  approve({ detail }: Description): (() => void) | undefined {
    const use = useOf(detail, this.clis);
    return use && this.approvals.add(use);
  }

  async anyRunning(): Promise<boolean> {
    return !!this.opened && (await processesOf(this.mark).catch(() => [])).length > 0;
  }

  /** For a turn that is over. It leaves no process and no file that holds a credential. */
  async close(): Promise<void> {
    if (!this.opened) return;
    (await this.opened.catch(() => undefined))?.close().closeAllConnections();
    await this.runs.settled();
    await killProcessesOf(this.mark)
      .finally(() => wipeConnections(this.folders))
      .catch((error: unknown) => warn(`A turn's connections were not all cleared away: ${reasonOf(error)}`));
  }

  private get bin(): string {
    return join(this.folders.tools, 'bin');
  }

  private skillOf({ name }: Cli): string {
    return join(this.folders.tools, `${name}-skill.md`);
  }

  private async write(): Promise<Server> {
    const socket = join(this.folders.tools, 'worker.sock');
    await wipeConnections(this.folders);
    await mkdir(this.bin, { recursive: true, mode: 0o700 });
    for (const cli of this.clis) {
      const wrapper = [process.execPath, join(import.meta.dirname, 'wrapper.js'), socket, cli.command];
      await writeFile(join(this.bin, cli.command), script(wrapper), { mode: 0o700 });
      await writeFile(this.skillOf(cli), cli.skill);
    }
    return serveCommands(socket, this.runs.answer);
  }
}
