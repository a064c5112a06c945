import { Injectable } from '@nestjs/common';
import { ListRunningTurns, RecordComputerDeath, StopIdleComputer, StopStrayComputer, type Message } from '#contracts';
import { Bus } from '#eventing';
import { ComputerProvider } from '../providers/provider.js';
import { ComputerRow, ComputerRows } from './computer.rows.js';
import { DIED } from './computer.state.js';
import { use } from './use.js';

/** Notices what no event announces, and gives the orders that tell the log. */
@Injectable()
export class Lookout {
  constructor(
    private readonly bus: Bus,
    private readonly rows: ComputerRows,
    private readonly provider: ComputerProvider,
  ) {}

  async deadAndIdle(now: Date): Promise<Message[]> {
    const running = await (await this.rows.current()).findBy(ComputerRow, { status: 'running' });
    // One call for all, since asking an engine about each of many computers twice a second is costly.
    const alive = running.length ? await this.provider.running() : [];
    const orders: Message[] = [];
    for (const { id, idleUntil, state } of running) {
      if (!alive.includes(id) && !(await this.provider.isRunning(id))) {
        orders.push(new RecordComputerDeath(id, { boot: state.boot, reason: DIED }));
      } else if (idleUntil && idleUntil <= now) {
        orders.push(new StopIdleComputer(id, { now: now.toISOString() }));
      }
    }
    return orders;
  }

  /** Computers that the log knows nothing of, and turns that started before this service first did. */
  async unrecorded(): Promise<Message[]> {
    return [
      ...(await this.bus.send(new ListRunningTurns({}))).map(({ turn }) => use(turn)),
      ...(await this.provider.running()).map((id) => new StopStrayComputer(id, {})),
    ];
  }
}
