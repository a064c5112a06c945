import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { FindPlan, FindProject, FindTask, idFrom, RecordPlanCard, type Destination, type PlanView } from '#contracts';
import { Buckets, Context, Locks, type Bucket } from '#eventing';
import { logger, messageOf } from '#platform';
import type { Card, Text } from '../cards/blocks.js';
import { openNotes } from '../cards/plan-notes.js';
import { planIsGone, planIsLeft } from '../cards/plan-notices.js';
import { NOTES_ON_CARD, planCard, STEPS_IN_FULL } from '../cards/plan.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';
import { TaskCards } from '../tasks/task-cards.js';
import { openAmendmentCardIds, showAmendment, unansweredCheckpointCardIds, type ShownPlan } from './follow-ups.js';
import { hasDeparted, readNotes, readSteps } from './load.js';
import { Pictures } from './pictures.js';

const log = logger('slack');

/** Slack allows a workspace about fifty edits a minute, and a wide plan's steps change faster. */
const GAP_MS = 2000;
const PICTURE_PATIENCE_MS = 3000;
const LATE = Symbol('late');

/** Someone who takes a plan over gets a card of their own, since the first may be in a DM. */
export const planCardId = ({ id, requester }: Pick<PlanView, 'id' | 'requester'>): string =>
  idFrom('plan-card', id, requester);

/** Keeps each plan's one card up to date, and those of its open amendments, whose difference moves with the plan. */
@Injectable()
export class PlanCards {
  /** Forgetting one costs a needless drawing. */
  private readonly drawn = new LRUCache<string, { digest: string; at: number; to?: Destination }>({ max: 1000 });
  private readonly awaited = new WeakSet<Promise<unknown>>();
  /** For whom each plan's card was last drawn. A plan does not keep its earlier requesters. */
  private readonly holders: Bucket<string>;

  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
    private readonly pictures: Pictures,
    private readonly slack: Slack,
    buckets: Buckets,
  ) {
    this.holders = buckets.open('plan-card-holders', z.string());
  }

  /** Draws the plan as it stands, and then does `next` in the same turn. Does nothing more for a deleted project. */
  show(planId: string, next?: (shown: ShownPlan) => Promise<void>): Promise<void> {
    return this.context.get(Locks).inTurn(`plan card ${planId}`, async () => {
      const plan = await this.context.send(new FindPlan({ id: planId }));
      const project = plan && (await this.context.send(new FindProject({ id: plan.projectId })));
      if (!plan) return;
      if (!project) return this.retire(plan, planIsGone(), openAmendmentCardIds(plan));
      const [last, digest] = [this.drawn.get(planId), idFrom(JSON.stringify(plan))];
      const to = last?.digest === digest ? last.to : await this.draw(plan, project);
      if (last?.digest !== digest) this.drawn.set(planId, { digest, to, at: performance.now() });
      if (to) await next?.({ plan, to });
    });
  }

  /** For a change that the plan itself does not hold. */
  async redraw(planId: string): Promise<void> {
    await this.context.get(Locks).inTurn(`plan card ${planId}`, () => Promise.resolve(this.drawn.delete(planId)));
    await this.show(planId);
  }

  /** Leaves a gap after the last drawing. What happens meanwhile is drawn in one edit, and its events find no change. */
  async showProgress(planId: string): Promise<void> {
    const last = this.drawn.get(planId);
    const wait = last ? last.at + GAP_MS - performance.now() : 0;
    if (wait > 0) {
      const plan = await this.context.send(new FindPlan({ id: planId }));
      if (!plan || idFrom(JSON.stringify(plan)) === last?.digest) return;
      await delay(wait, undefined, { signal: this.slack.closed });
    }
    await this.show(planId);
  }

  private async cardOf(plan: PlanView, project: string, departed: boolean): Promise<Card<Text>> {
    const { context } = this;
    const { status, steps, goal } = plan;
    return planCard(plan, {
      project,
      goal: goal && (await context.texts.read(goal)),
      steps: status === 'draft' && steps.length <= STEPS_IN_FULL ? await readSteps(steps, context) : undefined,
      notes: await readNotes(openNotes(plan).slice(-NOTES_ON_CARD), context),
      picture: status === 'discarded' ? undefined : await this.pictureOf(plan),
      departed,
    });
  }

  /** Gives the card's thread, unless that may be a former member's DM, which must hear no more. */
  private async draw(plan: PlanView, project: { name: string; channel?: string }): Promise<Destination | undefined> {
    const { context, outbox } = this;
    const [id, person] = [planCardId(plan), plan.requester];
    await this.retireFormerCards(plan);
    const where = (await outbox.find(id))?.to ?? (await this.destinationOf(plan, project.channel));
    const departed = await hasDeparted(plan, context);
    const isLeft = departed && where.channel !== project.channel;
    const card: Card<Text> = isLeft ? [planIsLeft(plan)] : await this.cardOf(plan, project.name, departed);
    const posted = await outbox.show(id, where, card);
    const thread = { channel: posted.to.channel, ts: posted.to.threadTs ?? posted.ts };
    if (!plan.cardThread) await context.send(new RecordPlanCard(plan.id, { thread }, idFrom(id, plan.version)));
    if (isLeft) return undefined;
    const to = { channel: thread.channel, threadTs: thread.ts, person };
    for (const open of plan.amendments.filter((amendment) => amendment.status === 'open')) {
      await showAmendment({ plan, to }, open.amendmentId, context);
    }
    return to;
  }

  /** The card does not wait long for its picture, and is drawn again when that comes. */
  private async pictureOf(plan: PlanView): Promise<string | undefined> {
    const picture = this.pictures.of(plan);
    if (this.awaited.has(picture)) return undefined;
    const inTime = await Promise.race([picture, delay(PICTURE_PATIENCE_MS, LATE, { ref: false })]);
    if (typeof inTime !== 'symbol') return inTime;
    this.awaited.add(picture);
    this.addLater(plan.id, picture).catch((error: unknown) => {
      log.info({ planId: plan.id }, `A picture was not added to its card: ${messageOf(error)}`);
    });
    return undefined;
  }

  private async addLater(planId: string, picture: Promise<string | undefined>): Promise<void> {
    const file = await picture;
    this.awaited.delete(picture);
    if (file) await this.redraw(planId);
  }

  private async retireFormerCards(plan: PlanView): Promise<void> {
    const holder = await this.holders.get(plan.id);
    if (holder === plan.requester) return;
    if (holder) await this.retire({ ...plan, requester: holder }, planIsLeft(plan));
    await this.holders.put(plan.id, plan.requester);
  }

  /** Puts `notice` in place of the cards that would otherwise go on asking the plan's requester for something. */
  private async retire(plan: PlanView, notice: Text, others: string[] = []): Promise<void> {
    for (const id of [planCardId(plan), ...unansweredCheckpointCardIds(plan), ...others]) {
      const posted = await this.outbox.find(id);
      if (posted) await this.outbox.show(id, posted.to, [notice]);
    }
  }

  private async destinationOf(plan: PlanView, channel?: string): Promise<Destination> {
    const { thread, forTask: taskId, requester: person } = plan;
    if (thread) return { channel: thread.channel, threadTs: thread.ts, person };
    if (taskId && (await this.context.send(new FindTask({ id: taskId })))?.requester === person) {
      return this.context.get(TaskCards).audienceOf({ audience: { kind: 'task', taskId }, requester: person });
    }
    return channel ? { channel, person } : this.outbox.directTo(person);
  }
}
