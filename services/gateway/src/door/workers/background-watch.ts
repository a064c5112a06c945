import { EndBackgroundCommand, fenceUntrusted, idFrom, keepsCommands, ListBackgroundCommands } from '#contracts';
import { RecordBackgroundStart, textOwnerOf, type BackgroundCommand, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { MAX_BACKGROUND_COMMANDS, type CommandEnded, type CommandStarted, type Hello } from '#worker-protocol';
import type { Line } from './delivery.js';

function reportOf(command: string, { exitCode, output, logPath }: CommandEnded): string {
  const how = exitCode === undefined ? 'was killed' : `has ended with exit code ${exitCode}`;
  const said = output.trim()
    ? `The end of its output, all of which is in ${logPath}:\n${fenceUntrusted('command output', output)}`
    : 'It printed nothing.';
  return `A background command of yours ${how}. Carry on with what waited for it, and tell the person what came of it.\nCommand: ${command}\n${said}`;
}

/** Keeps one worker's background commands the same as those on record for its computer. */
export class BackgroundWatch {
  private readonly onWorker: Set<string>;

  constructor(
    private readonly line: Line,
    private readonly hello: Hello,
    private readonly context: Context,
  ) {
    this.onWorker = new Set(hello.commands);
  }

  /** A worker's commands die with it. */
  async loseThoseOfEarlierWorkers(): Promise<void> {
    for (const { id, workerRun } of await this.recorded()) {
      if (workerRun !== this.hello.workerRun) await this.context.send(new EndBackgroundCommand(id, { how: 'lost' }));
    }
  }

  async killUnwanted(): Promise<void> {
    // Taken first, since the record of one that starts meanwhile may not be in the list.
    const candidates = [...this.onWorker];
    if (!candidates.length) return;
    const wanted = (await this.recorded()).map(({ id }) => id);
    for (const commandId of candidates.filter((id) => !wanted.includes(id))) {
      this.onWorker.delete(commandId);
      this.line.send({ type: 'kill', commandId });
    }
  }

  async started(turn: Turn, { commandId, command }: CommandStarted): Promise<void> {
    const { send, texts } = this.context;
    if (keepsCommands(turn) && (await this.recorded()).length < MAX_BACKGROUND_COMMANDS) {
      const text = await texts.put(textOwnerOf(turn.agent), idFrom('command', commandId), command);
      const start = { turn, text, workerRun: this.hello.workerRun, startedAt: new Date().toISOString() };
      await send(new RecordBackgroundStart(commandId, start));
    }
    this.onWorker.add(commandId);
    await this.killUnwanted();
  }

  async ended(ended: CommandEnded): Promise<void> {
    const { send, texts } = this.context;
    this.onWorker.delete(ended.commandId);
    const command = (await this.recorded()).find(({ id }) => id === ended.commandId);
    if (!command) return;
    if (ended.heard) return void (await send(new EndBackgroundCommand(command.id, { how: 'heard' })));
    const words = reportOf(await texts.read(command.text), ended);
    const report = await texts.put(textOwnerOf(command.turn.agent), idFrom('command-report', command.id), words);
    await send(new EndBackgroundCommand(command.id, { how: 'exited', report }));
  }

  private recorded(): Promise<BackgroundCommand[]> {
    return this.context.send(new ListBackgroundCommands({ computerId: this.line.computerId }));
  }
}
