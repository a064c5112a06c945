import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Id, isJob, SETUP_CHANGES, SetupStep, type Job, type SetupChange, type Turn } from '#contracts';
import { Connection, encode, TEXTS } from './connection.js';
import { Live } from './live.js';

const Stored = z.object({ turnId: Id, place: z.number(), step: SetupStep });
type Stored = z.infer<typeof Stored>;

const CUT_OFF: Partial<Record<SetupStep['state'], SetupStep['state']>> = { running: 'interrupted', waiting: 'skipped' };

const subjectOf = (projectId: string, jobId: string, step: string): string =>
  `${TEXTS}.${Id.parse(projectId)}.setup.${Id.parse(jobId)}.${step}`;

function jobOf({ agent }: Turn): { projectId: string; taskId: string; jobId: string } {
  if (!isJob(agent)) throw new Error('Only a job has set-up steps');
  return agent;
}

/** The latest state of each of a job's set-up steps. They are filed under its project, and purged with it. */
@Injectable()
export class SetupSteps {
  constructor(
    private readonly connection: Connection,
    private readonly live: Live,
  ) {}

  /** `place` counts among the steps of the same source. */
  async put(turn: Turn, place: number, step: SetupStep, { logOnly = false } = {}): Promise<void> {
    const { projectId, taskId, jobId } = jobOf(turn);
    const subject = subjectOf(projectId, jobId, `${step.source}-${place}`);
    await this.connection.jetstream.publish(subject, encode({ turnId: turn.id, place, step } satisfies Stored));
    await this.connection.manager.streams.purge(TEXTS, { filter: subject, keep: 1 });
    this.live.publish(SETUP_CHANGES, { taskId, jobId, logOnly } satisfies SetupChange);
  }

  /** Forgets a job's steps of one source from this place on, whichever turn stored them. */
  async dropFrom(turn: Turn, source: SetupStep['source'], first: number): Promise<void> {
    const { projectId, jobId } = jobOf(turn);
    for (const { place, step } of await this.read(projectId, jobId)) {
      if (step.source !== source || place < first) continue;
      await this.connection.manager.streams.purge(TEXTS, { filter: subjectOf(projectId, jobId, `${source}-${place}`) });
    }
  }

  /** Nothing when the step is another turn's. */
  async find(turn: Turn, source: SetupStep['source'], place: number): Promise<SetupStep | undefined> {
    const { projectId, jobId } = jobOf(turn);
    const message = await this.connection.last(TEXTS, subjectOf(projectId, jobId, `${source}-${place}`));
    const stored = message && Stored.parse(message.json());
    return stored?.turnId === turn.id ? stored.step : undefined;
  }

  /** In the order they run. A stack that came back for a later turn shows its latest stages. */
  async ofJob(projectId: string, job: Pick<Job, 'jobId' | 'status' | 'runIds'>): Promise<SetupStep[]> {
    const running = job.status === 'working' ? job.runIds.at(-1) : undefined;
    return (await this.read(projectId, job.jobId)).map(({ turnId, step }) =>
      turnId === running ? step : { ...step, state: CUT_OFF[step.state] ?? step.state },
    );
  }

  async ofTurn(turn: Turn): Promise<SetupStep[]> {
    const { projectId, jobId } = jobOf(turn);
    return (await this.read(projectId, jobId)).filter(({ turnId }) => turnId === turn.id).map(({ step }) => step);
  }

  private async read(projectId: string, jobId: string): Promise<Stored[]> {
    const subject = subjectOf(projectId, jobId, '*');
    const latest = new Map<string, Stored>();
    let message = await this.connection.next(TEXTS, subject, 0);
    for (; message; message = await this.connection.next(TEXTS, subject, message.seq)) {
      latest.set(message.subject, Stored.parse(message.json()));
    }
    return [...latest.values()].sort((a, b) => a.step.source.localeCompare(b.step.source) || a.place - b.place);
  }
}
