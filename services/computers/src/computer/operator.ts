import { Injectable } from '@nestjs/common';
import {
  endTurn,
  ListRunningTurns,
  lostOutcome,
  RecordComputerDeath,
  RecordComputerRemoval,
  RecordComputerStart,
  RecordComputerStartFailure,
  RecordComputerStop,
  Refusal,
  RestartComputer,
  type Message,
  type RunningTurn,
} from '#contracts';
import { Context } from '#eventing';
import { clip, isDiskLow, logger, LOW_DISK, messageOf, Settings } from '#platform';
import { PreparedHomes } from '../prepared/prepared-homes.js';
import { ComputerProvider } from '../providers/provider.js';
import { computer } from './computer.js';
import { DIED, type Computer } from './computer.state.js';
import { Credentials } from './credentials.js';
import { use } from './use.js';

const log = logger('computers');

const fail = (turns: RunningTurn[], reason: string): Message[] =>
  turns.map(({ turn }) => endTurn(turn, { status: 'failed', reason }));

/**
 * Takes a computer one step toward what the log wants of it, and gives the orders that record the step. It goes by
 * the present state, never by the event that woke it, so an old event seen again does no harm.
 */
@Injectable()
export class Operator {
  constructor(
    private readonly context: Context,
    private readonly provider: ComputerProvider,
    private readonly credentials: Credentials,
    private readonly prepared: PreparedHomes,
  ) {}

  async advance(id: string): Promise<Message[]> {
    const state = await this.context.store.load(computer, id);
    switch (state?.status) {
      case 'starting':
        return this.start(id, state);
      case 'running':
        return (await this.provider.isRunning(id))
          ? []
          : [new RecordComputerDeath(id, { boot: state.boot, reason: DIED })];
      case 'stopping':
        if (!state.forced && (await this.isNeededAgain(id))) return [];
        await this.switchOff(id);
        return [new RecordComputerStop(id, {})];
      case 'stopped':
        await this.switchOff(id);
        return state.turnIds.length ? this.restart(id, state) : [];
      case 'removing':
        if (await this.isNeededAgain(id)) return [];
        await this.credentials.revoke(id);
        await this.provider.remove(id);
        return [new RecordComputerRemoval(id, {})];
      default:
        return [];
    }
  }

  private async start(id: string, state: Computer): Promise<Message[]> {
    if (await this.credentials.areLive(id)) return [new RecordComputerStart(id, {})];
    const waiting = await this.failClaimedTurns(id, state);
    const lacksRoom = !state.boot && isDiskLow(this.context.get(Settings));
    if (!lacksRoom) for (const { turn } of waiting) await this.prepared.furnish(turn);
    const credential = await this.credentials.issue(id);
    try {
      if (lacksRoom) throw new Error(LOW_DISK);
      await this.provider.start(id, credential, () => this.credentials.isNewest(id, credential));
      return [new RecordComputerStart(id, {})];
    } catch (error) {
      const reason = clip(`The computer could not start: ${messageOf(error)}`, 1500);
      log.error({ computer: id }, reason);
      return [...fail(await this.turnsOn(id), reason), new RecordComputerStartFailure(id, { reason })];
    }
  }

  private async restart(id: string, state: Computer): Promise<Message[]> {
    const unclaimed = await this.failClaimedTurns(id, state);
    const waiting = unclaimed.filter(({ turn }) => state.turnIds.includes(turn.id));
    if (!waiting.length) return [];
    try {
      await this.context.send(new RestartComputer(id, {}));
      return [];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const reason = `${error.message} ${await this.provider.lastWords(id)}`;
      log.error({ computer: id }, reason);
      return fail(waiting, clip(reason.trim(), 1500));
    }
  }

  /** While the computer is off, a turn that was claimed has lost its worker. Gives the turns that still wait for one. */
  private async failClaimedTurns(id: string, { stopReason }: Computer): Promise<RunningTurn[]> {
    const turns = await this.turnsOn(id);
    const claimed = turns.filter(({ workerRun }) => workerRun);
    for (const { turn } of claimed) await this.context.send(endTurn(turn, lostOutcome(turn, stopReason)));
    return turns.filter(({ workerRun }) => !workerRun);
  }

  /** The gateway may have handed over a turn that this service has yet to hear of. Using the computer calls off its end. */
  private async isNeededAgain(id: string): Promise<boolean> {
    for (const { turn } of await this.turnsOn(id)) await this.context.send(use(turn));
    return (await this.context.store.load(computer, id))?.status === 'starting';
  }

  private async switchOff(id: string): Promise<void> {
    await this.credentials.revoke(id);
    await this.provider.stop(id);
  }

  private turnsOn(computerId: string): Promise<RunningTurn[]> {
    return this.context.send(new ListRunningTurns({ computerId }));
  }
}
