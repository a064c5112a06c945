import { setTimeout as delay } from 'node:timers/promises';
import { endTurn, FindDeletedProject, FindRunningTurn, laneOf, textOwnerOf, type SetupStep } from '#contracts';
import { SetupSteps, type Context } from '#eventing';
import { clip, Settings } from '#platform';
import { explain } from '../providers/docker/engine.js';
import { BUILD_STAGE } from '../templates/manifest.js';
import { Images, type Order } from './images.js';
import { removeStack, runningContainerOf } from './site.js';
import { runStage } from './stage.js';
import { perform, waiting, type Stage } from './step.js';

const WATCH_MS = 1000;
const LOG_IN_REASON = 900;

const listed = (named: { name: string }[]): string => named.map(({ name }) => name).join(', ');

const reasonOf = ({ name, problem = '', log }: SetupStep): string =>
  `The stack's stage "${name}" ${clip(problem, 400).replace(/\.$/, '')}.\n${log.trim().slice(-LOG_IN_REASON)}`.trim();

/** One attempt to bring a stack up from nothing. Unless every stage passes, it leaves nothing behind. */
export class StackRun {
  private readonly over = new AbortController();

  constructor(
    private readonly order: Order,
    private readonly context: Context,
  ) {}

  cancel(): void {
    this.over.abort();
  }

  async run(): Promise<void> {
    const { site } = this.order;
    void this.cancelWhenUnwanted();
    let isUp = false;
    try {
      isUp = await this.runStages();
    } finally {
      this.cancel();
      if (!isUp) await Promise.all([removeStack(site, site.computerId), this.purgeIfDeleted()]);
    }
  }

  /** A stage reports until it sees that its turn is over, which can be after its project's last purge. */
  private async purgeIfDeleted(): Promise<void> {
    const id = textOwnerOf(this.order.turn.agent);
    if (await this.context.send(new FindDeletedProject({ id }))) await this.context.texts.purge(id);
  }

  private async runStages(): Promise<boolean> {
    const { site, turn } = this.order;
    const { get, send } = this.context;
    const steps = get(SetupSteps);
    const stages = this.stages();
    for (const [place, stage] of stages.entries()) await steps.put(turn, place, waiting(stage));
    // The template may have had more stages before a restart.
    await steps.dropFrom(turn, 'stack', stages.length);
    await removeStack(site, site.computerId);
    for (const [place, stage] of stages.entries()) {
      const report = (step: SetupStep, how = { logOnly: false }): Promise<void> => steps.put(turn, place, step, how);
      const step = await perform(stage, this.over.signal, report, (error) => explain(error, get(Settings).docker.host));
      // A stage that lost its computer is not at fault, and the turn gets another.
      if (this.over.signal.aborted || !(await this.isWanted())) return false;
      await report(step);
      if (step.state === 'passed') continue;
      await send(endTurn(turn, { status: 'blocked', reason: reasonOf(step) }));
      return false;
    }
    return true;
  }

  private stages(): Stage[] {
    const { plan, site } = this.order;
    const images = new Map<string, string>();
    const build: Stage = {
      name: BUILD_STAGE,
      command: `build ${listed(plan.members)}`,
      seconds: plan.template.buildSeconds,
      work: async (progress) => {
        const maker = new Images(this.order, this.context, progress);
        for (const member of plan.members) images.set(member.name, await maker.of(member));
      },
    };
    const later = plan.stages.map((stage, index): Stage => {
      const before = plan.stages.slice(0, index).flatMap(({ kind, members }) => (kind === 'start' ? members : []));
      return {
        name: stage.name,
        command: `${stage.kind} ${listed(stage.members)}`,
        seconds: stage.seconds,
        work: (progress) => runStage(stage, { site, images, before }, progress),
      };
    });
    return [build, ...later];
  }

  private async isWanted(): Promise<boolean> {
    const { site, turn } = this.order;
    const running = await this.context.send(new FindRunningTurn({ laneId: laneOf(turn) }));
    return running?.turn.id === turn.id && (await runningContainerOf(site, site.computerId))?.Id === site.host.Id;
  }

  private async cancelWhenUnwanted(): Promise<void> {
    const { signal } = this.over;
    while (await delay(WATCH_MS, true, { signal }).catch(() => false)) {
      if (!(await this.isWanted().catch(() => true))) this.cancel();
    }
  }
}
