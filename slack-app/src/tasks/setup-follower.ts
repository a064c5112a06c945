import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { SETUP_CHANGES, SetupChange } from '#contracts';
import { Live } from '#eventing';
import { logger, messageOf } from '#platform';
import { TaskCards } from './task-cards.js';

const log = logger('slack-app');

/** Steps that pass quickly then cost one edit between them, of the few that Slack allows a minute. */
const GATHER_MS = 1500;

/** Keeps a task's card on the set-up step that its job has reached. */
@Injectable()
export class SetupFollower implements OnModuleDestroy {
  private readonly due = new Map<string, NodeJS.Timeout>();
  private readonly stopListening: () => void;

  constructor(
    private readonly cards: TaskCards,
    live: Live,
  ) {
    this.stopListening = live.listen(SETUP_CHANGES, SetupChange, ({ taskId, logOnly }) => {
      if (!logOnly && !this.due.has(taskId))
        this.due.set(
          taskId,
          setTimeout(() => this.redraw(taskId), GATHER_MS),
        );
    });
  }

  onModuleDestroy(): void {
    this.stopListening();
    this.due.forEach(clearTimeout);
  }

  private redraw(taskId: string): void {
    this.due.delete(taskId);
    this.cards.update(taskId).catch((error: unknown) => log.info({ taskId }, messageOf(error)));
  }
}
