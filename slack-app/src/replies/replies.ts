import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  FindRunningTurn,
  FindTerms,
  idFrom,
  isJob,
  isQuiet,
  laneOf,
  ListChanges,
  REPLY_DELTAS,
  ReplyDelta,
  replyIn,
} from '#contracts';
import type { Change, Destination, Turn, TurnOutcome } from '#contracts';
import { Context, Live, Locks, Transcripts } from '#eventing';
import { logger, messageOf } from '#platform';
import { changeLines, changesCard } from '../cards/changes.js';
import { endingOf, withFooter } from '../cards/notices.js';
import { noteOf } from '../cards/terms.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';
import { withDelta } from './draft.js';
import { footerOf } from './footer.js';
import { partsOf, settledPartOf } from './markdown.js';
import { voiceOf } from './speaker.js';
import { Streams } from './streams.js';

const log = logger('slack');

const COALESCE_MS = 750;
const CHANGES_MS = 3000;
const LONGEST_DRAFT = 200_000;

interface Followed {
  turn: Turn;
  to?: Destination;
  writing: boolean;
}

const partId = (turn: Turn, index: number): string => idFrom('reply', turn.id, index);

/** Shows what bots and coordinators say. Deltas are a preview, and the transcript has the last word. */
@Injectable()
export class Replies implements OnModuleDestroy {
  /** Kept for any turn, because its first deltas may come before the event that says it started. */
  private readonly drafts = new LRUCache<string, string>({ max: 500 });
  private readonly followed = new LRUCache<string, Followed>({ max: 500 });
  private readonly stopListening: () => void;

  constructor(
    private readonly context: Context,
    private readonly transcripts: Transcripts,
    private readonly outbox: Outbox,
    private readonly streams: Streams,
    private readonly tasks: TaskCards,
    live: Live,
  ) {
    this.stopListening = live.listen(REPLY_DELTAS, ReplyDelta, (delta) => {
      if (delta.offset > LONGEST_DRAFT) return;
      this.drafts.set(delta.turnId, withDelta(this.drafts.get(delta.turnId) ?? '', delta));
      void this.keepUp(delta.turnId);
    });
  }

  follow(turn: Turn): void {
    if (isJob(turn.agent) || isQuiet(turn)) return;
    this.followed.set(turn.id, { turn, writing: false });
    void this.keepUp(turn.id);
  }

  /** Shows now what a running turn has said so far, so that the next post comes below it. */
  async catchUp(turn: Turn): Promise<void> {
    if (isJob(turn.agent) || isQuiet(turn)) return;
    const said = replyIn(await this.transcripts.read(turn));
    const draft = (): string => withDelta(this.drafts.get(turn.id) ?? '', { offset: 0, text: said });
    await this.inTurn(turn.id, () =>
      this.preview(this.followed.get(turn.id) ?? { turn, writing: false }, draft()),
    ).catch((error: unknown) => log.info({ turnId: turn.id }, `A reply's preview fell behind: ${messageOf(error)}`));
  }

  async finish(turn: Turn, outcome: TurnOutcome): Promise<void> {
    this.followed.delete(turn.id);
    this.drafts.delete(turn.id);
    const changes = this.context.send(new ListChanges({ turnId: turn.id }));
    // An answer does not wait for the connectors service. Its list is added once that is back.
    const soon = await Promise.race([changes.catch(() => undefined), delay(CHANGES_MS, undefined, { ref: false })]);
    if (!soon) await this.show(turn, outcome, []);
    await this.show(turn, outcome, await changes);
  }

  onModuleDestroy(): void {
    this.stopListening();
    this.followed.clear();
  }

  private async show(turn: Turn, outcome: TurnOutcome, changes: Change[]): Promise<void> {
    if (isJob(turn.agent) || isQuiet(turn)) return this.postChanges(turn, changes);
    await this.inTurn(turn.id, async () => {
      const parts = partsOf(replyIn(await this.transcripts.read(turn)));
      const [to, terms] = await Promise.all([
        this.destinationOf(turn),
        this.context.send(new FindTerms({ turnId: turn.id })),
      ]);
      const footer = terms && (await footerOf(turn, terms, this.context));
      const below = [...changeLines(changes), ...(footer ? [footer] : [])].join('\n') || undefined;
      for (const [index, part] of parts.entries()) {
        const stage = { complete: true, footer: index === parts.length - 1 ? below : undefined };
        await this.streams.write(partId(turn, index), to, part, stage);
      }
      // The preview may have run to more messages than the reply has.
      for (let index = parts.length; await this.outbox.remove(partId(turn, index));) index++;
      if (!parts.length) await this.postChanges(turn, changes);
      const ending = endingOf(outcome, { unanswered: !parts.length && turn.messageTs !== undefined });
      if (ending) {
        await this.outbox.postOnce(
          idFrom('ending', turn.id),
          to,
          withFooter(ending, parts.length ? undefined : footer),
        );
      } else if (!parts.length && terms?.note && !terms.repeated) {
        // Later turns will not say it.
        await this.outbox.postOnce(idFrom('ending', turn.id), to, [{ text: noteOf(terms) }]);
      }
    });
  }

  private async postChanges(turn: Turn, changes: Change[]): Promise<void> {
    if (!changes.length) return;
    await this.outbox.postOnce(idFrom('changes', turn.id), await this.destinationOf(turn), changesCard(changes));
  }

  private async keepUp(turnId: string): Promise<void> {
    const followed = this.followed.get(turnId);
    if (!followed || followed.writing) return;
    followed.writing = true;
    let shown = '';
    while (this.followed.get(turnId) === followed && (this.drafts.get(turnId) ?? '') !== shown) {
      const draft = (shown = this.drafts.get(turnId) ?? '');
      await this.inTurn(turnId, () => this.preview(followed, draft)).catch((error: unknown) =>
        log.info({ turnId }, `A reply's preview fell behind: ${messageOf(error)}`),
      );
      await delay(COALESCE_MS, undefined, { ref: false });
    }
    followed.writing = false;
  }

  private async preview(followed: Followed, draft: string): Promise<void> {
    const { turn } = followed;
    // Another process may have finished the reply, and a preview must never overwrite that.
    const running = await this.context.send(new FindRunningTurn({ laneId: laneOf(turn) }));
    if (running?.turn.id !== turn.id) return;
    followed.to ??= await this.destinationOf(turn);
    const parts = partsOf(settledPartOf(draft));
    for (const [index, part] of parts.entries()) {
      await this.streams.write(partId(turn, index), followed.to, part, { complete: index < parts.length - 1 });
    }
  }

  private inTurn(turnId: string, work: () => Promise<void>): Promise<void> {
    return this.context.get(Locks).inTurn(`reply ${turnId}`, work);
  }

  private async destinationOf(turn: Turn): Promise<Destination> {
    return { ...(await this.tasks.audienceOf(turn)), ...(await voiceOf(turn.agent, this.context)) };
  }
}
