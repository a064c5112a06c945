import { text } from 'node:stream/consumers';
import { FindPlan, ListArtifacts, type Artifact, type PlanView } from '#contracts';
import { Blobs, Live } from '#eventing';
import { layOutGraph } from '#platform';
import type { Subject, Visit } from '../pages/kind.js';
import { Repeater } from '../pages/repeat.js';
import { obey, sendJson } from '../pages/talk.js';
import { ActivityFeed } from './activity.js';
import { amendmentOf } from './amendment.js';
import { artifactOf } from './artifact.js';
import { graphOf } from './graph.js';
import type { News, Opened } from './messages.js';
import { carryOut, Order } from './orders.js';
import { overviewOf } from './overview.js';
import { previewOf } from './preview.js';
import { Reader } from './reader.js';
import { stepOf } from './step.js';

/** In case the hint of a change is lost. */
const LOOK_MS = 15_000;
const ACTIVITY_MS = 1000;

export type ViewedPlan = Subject & { planId: string; number: number; project: string };

/** Sends the plan and whatever the page has open of it, and then each change. */
export class PlanSocket {
  private readonly looks: Repeater;
  private readonly glances: Repeater;
  private readonly reader: Reader;
  private readonly said = new Map<News['type'], string>();
  private place = '';
  private previewed?: string;
  private task?: { id: string; unwatch(): void };

  constructor(private readonly visit: Visit<ViewedPlan>) {
    this.looks = new Repeater(LOOK_MS, visit.closed);
    this.glances = new Repeater(ACTIVITY_MS, visit.closed);
    this.reader = new Reader(visit.context);
  }

  async serve(): Promise<void> {
    const { socket, context, subject, person } = this.visit;
    obey(this.visit, Order, async (order) => {
      if (order.type === 'open') this.place = order.place;
      else await carryOut(order, { planId: subject.planId, by: person.id }, context);
      if ('id' in order) await sendJson(socket, { type: 'taken', id: order.id } satisfies News);
      this.looks.nudge();
    });
    await Promise.all([this.keepLooking(), this.keepGlancing()]);
  }

  private async keepLooking(): Promise<void> {
    const { context, subject } = this.visit;
    const stops = ['plan', 'artifacts'].map((name) => context.get(Live).watch(name, subject.planId, this.looks.nudge));
    try {
      await this.looks.run(() => this.look());
    } finally {
      stops.forEach((stop) => stop());
      this.task?.unwatch();
    }
  }

  private async keepGlancing(): Promise<void> {
    const feed = new ActivityFeed(this.visit.context);
    try {
      await this.glances.run(async () => {
        if (this.task) await this.tellIfNew({ type: 'activity', activity: await feed.look(this.task.id) });
        else feed.stop();
      });
    } finally {
      feed.stop();
    }
  }

  private async look(): Promise<void> {
    const { context, subject, person } = this.visit;
    const { planId } = subject;
    const [plan, artifacts] = await Promise.all([
      context.send(new FindPlan({ id: planId })),
      context.send(new ListArtifacts({ planId })),
    ]);
    if (!plan) return;
    const graph = graphOf(plan);
    const [layout, overview] = await Promise.all([layOutGraph(graph), overviewOf(plan, artifacts, this.reader)]);
    const heading = { title: plan.title, about: `${subject.project} · Plan ${plan.number}`, viewer: person.name };
    await this.tellIfNew({ type: 'layout', layout: { ...layout, node: graph.node } });
    await this.tellIfNew({ type: 'plan', plan: { heading, ...overview } });

    const { place } = this;
    const opened = await this.open(place, plan, artifacts);
    this.follow(opened?.kind === 'step' ? opened.taskId : undefined);
    await this.tellIfNew({ type: 'opened', place, opened });
  }

  private async open(place: string, plan: PlanView, artifacts: Artifact[]): Promise<Opened | undefined> {
    const [kind, id = ''] = place.split('=');
    if (kind === 'step') return stepOf(id, plan, artifacts, this.reader);
    if (kind === 'amendment') return amendmentOf(id, plan, this.reader);
    const artifact = kind === 'artifact' ? artifacts.find(({ artifactId }) => artifactId === id) : undefined;
    if (!artifact) return undefined;
    await this.preview(artifact);
    return artifactOf(artifact, plan, this.reader);
  }

  private async preview({ artifactId, kind, blob }: Artifact): Promise<void> {
    if (kind === 'image' || kind === 'html' || artifactId === this.previewed) return;
    const content = await this.visit.context.get(Blobs).get(blob);
    const preview = content ? previewOf(kind, await text(content)) : { pieces: [], cut: 'Its content was deleted.' };
    await sendJson(this.visit.socket, { type: 'preview', preview: { artifactId, ...preview } } satisfies News);
    this.previewed = artifactId;
  }

  private follow(id: string | undefined): void {
    if (id === this.task?.id) return;
    this.task?.unwatch();
    this.task = id ? { id, unwatch: this.visit.context.get(Live).watch('task', id, this.looks.nudge) } : undefined;
    // The task may have changed since it was read.
    this.looks.nudge();
    this.glances.nudge();
  }

  private async tellIfNew(news: News): Promise<void> {
    const json = JSON.stringify(news);
    if (this.said.get(news.type) === json) return;
    this.said.set(news.type, json);
    await sendJson(this.visit.socket, news);
  }
}
