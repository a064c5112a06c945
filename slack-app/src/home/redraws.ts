import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { Places } from './place.js';
import { refreshHome } from './show-home.js';

const log = logger('slack');

/** Slack allows a workspace about a hundred drawings a minute. */
const GAP_MS = 3000;

/** Keeps App Home current for those who are looking at it. Opening it draws it anyway, so a lost redraw loses nothing. */
@Injectable()
export class Redraws implements OnModuleDestroy {
  /** Whose Home is being drawn, and whether it has changed again since. */
  private readonly outdated = new Map<string, boolean>();

  constructor(
    private readonly context: Context,
    private readonly places: Places,
  ) {}

  request(user: string | undefined): void {
    if (!user) return;
    const isDrawing = this.outdated.has(user);
    this.outdated.set(user, true);
    if (!isDrawing) void this.keepUp(user);
  }

  onModuleDestroy(): void {
    this.outdated.clear();
  }

  private async keepUp(user: string): Promise<void> {
    while (this.outdated.get(user)) {
      this.outdated.set(user, false);
      await this.redraw(user).catch((error: unknown) =>
        log.info({ user }, `Home was not redrawn: ${messageOf(error)}`),
      );
      await delay(GAP_MS, undefined, { ref: false });
    }
    this.outdated.delete(user);
  }

  private async redraw(user: string): Promise<void> {
    const place = await this.places.find(user);
    if (place && place.tab !== 'settings') await refreshHome(user, this.context);
  }
}
