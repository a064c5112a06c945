import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import { endTurn, FindRunningTurn, isJob, laneOf, Refusal, type RaiseStack, type StackChoice } from '#contracts';
import { Context, Live, SetupSteps } from '#eventing';
import { clip, logger, messageOf } from '#platform';
import { DockerProvider } from '../providers/docker/docker-provider.js';
import { unlessMissing } from '../providers/docker/engine.js';
import { Catalogue } from '../templates/catalogue.js';
import { planOf, type Plan } from '../templates/plan.js';
import { NEEDS_DOCKER } from '../templates/template.handlers.js';
import type { Order } from './images.js';
import { JOB_LABEL, nameAt, removeStack, runningContainerOf } from './site.js';
import { StackRun } from './stack-run.js';

const log = logger('stacks');

const ANSWER_MS = 2000;

interface Rising {
  turnId: string;
  run: StackRun;
  done: Promise<void>;
}

const risingSubject = (turnId: string): string => `stack.${turnId}.rising`;

/** Gives each job its stack. It goes by the engine and the stored stages, so after a restart it is simply asked again. */
@Injectable()
export class Stacks implements OnModuleDestroy {
  /** By computer. */
  private readonly rising = new Map<string, Rising>();
  private closed = false;

  constructor(
    private readonly context: Context,
    private readonly provider: DockerProvider,
    private readonly catalogue: Catalogue,
    private readonly steps: SetupSteps,
    private readonly live: Live,
  ) {}

  /** Says whether the turn can begin. */
  async raise({ turn, stack, key }: RaiseStack['data']): Promise<boolean> {
    const { computerId, agent } = turn;
    if (!isJob(agent)) throw new Refusal('not-a-job', 'Only an engineer or a verifier has a stack.');
    const rising = this.rising.get(computerId);
    if (rising && rising.turnId !== turn.id) rising.run.cancel();
    if (rising || this.closed || (await this.live.request(risingSubject(turn.id), {}, z.boolean(), ANSWER_MS))) {
      return this.notYet(rising?.done);
    }
    if (!stack) {
      if (this.provider.has(computerId)) await removeStack(this.provider, computerId);
      return true;
    }
    const plan = this.planFor(stack, computerId);
    const { docker, objects } = this.provider;
    const host = await runningContainerOf(this.provider, computerId);
    const running = await this.context.send(new FindRunningTurn({ laneId: laneOf(turn) }));
    if (!host || running?.turn.id !== turn.id) return this.notYet();
    const order = { plan, turn, key, site: { docker, objects, computerId, jobId: agent.jobId, host } };
    if (await this.isUp(order, agent.projectId)) return true;
    if (!this.rising.has(computerId)) this.begin(order);
    return false;
  }

  async onModuleDestroy(): Promise<void> {
    this.closed = true;
    const all = [...this.rising.values()];
    for (const { run } of all) run.cancel();
    await this.notYet(Promise.all(all.map(({ done }) => done)));
  }

  private planFor(stack: StackChoice, computerId: string): Plan {
    const plan = planOf(this.catalogue.templates, stack);
    if (!this.provider.has(computerId)) throw new Refusal('needs-docker', NEEDS_DOCKER);
    return plan;
  }

  /** A service that has gone down since an earlier turn is a reason to start afresh. */
  private async isUp({ plan, site, turn }: Order, projectId: string): Promise<boolean> {
    const steps = await this.steps.ofJob(projectId, { jobId: site.jobId, status: 'working', runIds: [turn.id] });
    const stages = steps.filter(({ source }) => source === 'stack');
    if (!stages.length || stages.some(({ state }) => state !== 'passed')) return false;
    const isFresh = Boolean(await this.steps.find(turn, 'stack', 0));
    for (const { kind, members } of plan.stages) {
      for (const { name } of members) {
        const found = await site.docker.getContainer(nameAt(site, name)).inspect().catch(unlessMissing);
        if (found?.Config.Labels[JOB_LABEL] !== site.jobId) return false;
        if (kind === 'start' && !isFresh && !found.State.Running) return false;
      }
    }
    return true;
  }

  private begin(order: Order): void {
    const { id: turnId, computerId } = order.turn;
    const stopAnswering = this.live.listen(risingSubject(turnId), z.unknown(), () => true);
    const run = new StackRun(order, this.context);
    const done = run
      .run()
      .catch((error: unknown) => this.giveUp(order, error))
      .finally(() => {
        stopAnswering();
        this.rising.delete(computerId);
      });
    this.rising.set(computerId, { turnId, run, done });
  }

  private async giveUp({ turn }: Order, error: unknown): Promise<void> {
    const reason = clip(`The stack could not be started: ${messageOf(error)}`, 1500);
    log.warn({ computer: turn.computerId }, reason);
    if (!this.closed) await this.context.send(endTurn(turn, { status: 'failed', reason })).catch(() => undefined);
  }

  private async notYet(done?: Promise<unknown>): Promise<false> {
    await Promise.race([delay(ANSWER_MS, undefined, { ref: false }), ...(done ? [done] : [])]);
    return false;
  }
}
