import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { HealthReading } from '#contracts';
import { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { FewAtOnce } from './few-at-once.js';
import { Prober } from './prober.js';
import { Readings } from './readings.js';
import { subjectsOf, type Part } from './subjects.js';

const log = logger('health');

const AT_ONCE = 4;

/** Runs each person's checks, a few at a time. */
@Injectable()
export class Checker implements OnModuleDestroy {
  private readonly lines = new Map<string, FewAtOnce<HealthReading | undefined>>();
  private closed = false;

  constructor(
    private readonly prober: Prober,
    private readonly readings: Readings,
    private readonly context: Context,
  ) {}

  onModuleDestroy(): void {
    this.closed = true;
  }

  /** For what is not saved yet. Nothing is kept. */
  test(personId: string, part: Part): Promise<HealthReading | undefined> {
    return this.lineOf(personId).run(randomUUID(), () => this.read(part));
  }

  /** Never fails, so it can be left to finish by itself. */
  async check(personId: string, parts: Pick<Part, 'id'>[]): Promise<void> {
    const checks = parts.map(({ id }) =>
      this.lineOf(personId)
        .run(id, () => this.checkAndKeep(personId, id))
        .catch((error: unknown) => log.warn({ personId }, `A check was lost: ${messageOf(error)}`)),
    );
    await Promise.all(checks);
  }

  /** A part may be changed or removed while it waits for its turn, and while it is checked. */
  private async checkAndKeep(personId: string, id: string): Promise<undefined> {
    const find = async (): Promise<Part | undefined> =>
      this.closed
        ? undefined
        : (await subjectsOf(personId, this.context)).flatMap(({ parts }) => parts).find((part) => part.id === id);
    const at = new Date().toISOString();
    const part = await find();
    if (!part) return;
    const finding = await part.check(this.prober);
    if (await find()) await this.readings.add(personId, part, { at, ...finding });
  }

  private async read(part: Part): Promise<HealthReading> {
    return { at: new Date().toISOString(), ...(await part.check(this.prober)) };
  }

  private lineOf(personId: string): FewAtOnce<HealthReading | undefined> {
    const line = this.lines.get(personId) ?? new FewAtOnce(AT_ONCE);
    this.lines.set(personId, line);
    return line;
  }
}
