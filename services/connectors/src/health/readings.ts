import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HEALTH_CHECKED, HealthReading, idFrom, Time } from '#contracts';
import { Buckets, Live, type Bucket } from '#eventing';
import { KEPT_MS, lastDayOf } from './history.js';
import type { Part } from './subjects.js';

/** `of` stands for the URL that was asked, so that a reading never speaks for another. */
const Stored = z.array(HealthReading.extend({ of: z.string() }));

/** If a process dies while it checks, "checking" ends by itself. */
const CHECKING_MS = 60_000;

type Place = Pick<Part, 'id' | 'url'>;

/** A day of results. They expire, so they are not in the log. */
@Injectable()
export class Readings {
  private readonly stored: Bucket<z.infer<typeof Stored>>;
  private readonly asked: Bucket<string>;

  constructor(
    buckets: Buckets,
    private readonly live: Live,
  ) {
    this.stored = buckets.open('health-readings', Stored, { ttlMs: KEPT_MS });
    this.asked = buckets.open('health-asked', Time, { ttlMs: CHECKING_MS });
  }

  /** The oldest first. */
  async of(personId: string, { id, url }: Place, now: Date): Promise<HealthReading[]> {
    const [stored = [], wanted] = [await this.stored.get(`${personId}.${id}`), idFrom(id, url)];
    return lastDayOf(stored, now).flatMap(({ of, ...reading }) => (of === wanted ? [reading] : []));
  }

  async add(personId: string, { id, url }: Place, reading: HealthReading): Promise<void> {
    const key = `${personId}.${id}`;
    for (;;) {
      const { value = [], revision } = await this.stored.entry(key);
      const readings = lastDayOf([...value, { ...reading, of: idFrom(id, url) }], new Date());
      if (await this.stored.swap(key, revision, readings)) return this.live.publish(HEALTH_CHECKED, personId);
    }
  }

  async forget(personId: string, partIds: string[]): Promise<void> {
    await Promise.all(partIds.map((id) => this.stored.delete(`${personId}.${id}`)));
  }

  noteAsked(personId: string, now: Date): Promise<void> {
    return this.asked.put(personId, now.toISOString());
  }

  /** When the person asked for everything to be checked, if that was just now. */
  askedAt(personId: string): Promise<string | undefined> {
    return this.asked.get(personId);
  }
}
