import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { HEALTH_CHECKED, Id } from '#contracts';
import { Live } from '#eventing';
import { Places } from '../home/place.js';
import { Redraws } from '../home/redraws.js';

/** Shows each result as it comes, to someone who is on the Health tab. */
@Injectable()
export class HealthFollower implements OnModuleDestroy {
  private readonly stop: () => void;

  constructor(live: Live, places: Places, redraws: Redraws) {
    this.stop = live.listen(HEALTH_CHECKED, Id, async (user) => {
      if ((await places.find(user))?.tab === 'health') redraws.request(user);
    });
  }

  onModuleDestroy(): void {
    this.stop();
  }
}
