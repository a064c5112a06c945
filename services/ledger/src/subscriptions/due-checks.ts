import { Injectable } from '@nestjs/common';
import { In, LessThanOrEqual, Not } from 'typeorm';
import { Context, timer } from '#eventing';
import { isDiskLow, logger, messageOf, Settings } from '#platform';
import { check } from './check.js';
import { SubscriptionRow, SubscriptionRows } from './subscription.rows.js';

const log = logger('subscriptions');

/** For each tick, however many are still under way. */
const BEGUN_AT_ONCE = 20;

/** No check waits for another, so a slow server makes only its own late. One that a stop cuts short stays due. */
@Injectable()
export class DueChecks {
  private readonly underWay = new Set<string>();

  constructor(private readonly context: Context) {}

  async begin(isSchedule: boolean, now: Date): Promise<void> {
    if (isDiskLow(this.context.get(Settings))) return;
    const id = Not(In([...this.underWay]));
    const rows = await this.context.get(SubscriptionRows).current();
    const due = await rows.find(SubscriptionRow, {
      select: { id: true },
      where: { id, isSchedule, nextAt: LessThanOrEqual(now) },
      order: { nextAt: 'ASC' },
      take: BEGUN_AT_ONCE,
    });
    for (const { id } of due) {
      this.underWay.add(id);
      void check(id, this.context)
        .catch((error: unknown) => log.info({ id }, `A check stays due: ${messageOf(error)}`))
        .finally(() => this.underWay.delete(id));
    }
  }
}

/** Apart, so that a backlog of polls makes no schedule late. */
export const subscriptionTimers = [
  timer('fire-due-schedules', 1000, (now, { get }) => get(DueChecks).begin(true, now)),
  timer('poll-due-sources', 2000, (now, { get }) => get(DueChecks).begin(false, now)),
];
