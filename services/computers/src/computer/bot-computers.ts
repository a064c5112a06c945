import { Injectable } from '@nestjs/common';
import { botComputer, HandOverDisk, RetireComputer, WakeComputer } from '#contracts';
import { EventStore, handler, reactor } from '#eventing';
import { Settings } from '#platform';
import { ComputerProvider } from '../providers/provider.js';
import { computer } from './computer.js';
import { secondsAfter } from './idle.js';

const wakeComputersOfStartedBots = reactor('wake-computers-of-started-bots', {
  'bot.started': ({ streamId, time }, { get }) => [
    new WakeComputer(botComputer(streamId), { idleUntil: secondsAfter(time, get(Settings).idleSeconds) }),
  ],
});

@Injectable()
class Disks {
  constructor(
    private readonly store: EventStore,
    private readonly provider: ComputerProvider,
  ) {}

  async handOver({ from, to }: HandOverDisk['data']): Promise<void> {
    await this.store.run(computer, new RetireComputer(from, { keepDisk: true }));
    await this.provider.handOver(from, to);
  }
}

export const botComputers = [
  Disks,
  wakeComputersOfStartedBots,
  handler(HandOverDisk, async ({ data }, { get }) => {
    await get(Disks).handOver(data);
    return {};
  }),
];
