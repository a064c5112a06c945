import { activitySubject, isJob, ListStartedTurns, TurnActivity, type StartedTurn, type Turn } from '#contracts';
import { Live, SetupSteps, Transcripts } from '#eventing';
import { clip } from '#platform';
import type { Visit } from '../pages/kind.js';
import { sendJson } from '../pages/talk.js';
import type { News, ShownTurn } from './messages.js';
import type { Watched } from './subjects.js';

const TURNS_AT_A_TIME = 10;
const MAX_TURNS = 200;
const PROMPT_CHARS = 20_000;
/** A turn that was stopped from outside still hands in its last words. */
const LAST_WORDS_MS = 30_000;
const MAX_UNSENT_BYTES = 1_000_000;

const JOB_NAMES = { engineer: 'Engineer', verifier: 'Verifier' };

interface Reading {
  entries: ReturnType<Transcripts['follow']>;
  sent: number;
  until: number;
  stopListening?: () => void;
}

/** Keeps one socket up to date with the latest turns: their prompts, entries and set-up steps. */
export class TranscriptFeed {
  private readonly readings = new Map<string, Reading>();
  private readonly settledJobs = new Set<string>();
  private wanted = TURNS_AT_A_TIME;

  constructor(
    private readonly visit: Visit<Watched>,
    private readonly tellIfNew: (topic: string, news: News) => Promise<void>,
  ) {}

  reachBack(): void {
    this.wanted = Math.min(this.wanted + TURNS_AT_A_TIME, MAX_TURNS);
  }

  async refresh(): Promise<void> {
    const { subject, context } = this.visit;
    const found = await context.send(new ListStartedTurns({ of: subject.turns, limit: this.wanted + 1 }));
    const latest = found.slice(0, this.wanted);
    const hasEarlier = found.length > latest.length && this.wanted < MAX_TURNS;
    await this.tellIfNew('turns', { type: 'turns', turns: latest.map(this.shown).reverse(), hasEarlier });
    for (const started of latest) {
      await this.readSteps(started.turn);
      await this.read(started);
    }
  }

  stop(): void {
    for (const { stopListening } of this.readings.values()) stopListening?.();
  }

  private readonly shown = ({ turn: { id, agent }, startedAt, outcome }: StartedTurn): ShownTurn => ({
    id,
    startedAt,
    outcome,
    ...(isJob(agent) ? { agent: JOB_NAMES[agent.kind], jobId: agent.jobId } : { agent: this.visit.subject.agent }),
  });

  private async read({ turn, outcome }: StartedTurn): Promise<void> {
    const known = this.readings.get(turn.id);
    if (known && known.until < Date.now()) return;
    const reading = known ?? (await this.begin(turn));
    if (!outcome) reading.stopListening ??= this.listen(turn);
    else if (reading.until === Infinity) {
      reading.stopListening?.();
      reading.until = Date.now() + LAST_WORDS_MS;
    }
    for (let entries = await reading.entries(); entries.length; entries = await reading.entries()) {
      if (this.visit.closed.aborted) return;
      await this.tell({ type: 'entries', turnId: turn.id, from: reading.sent, entries });
      reading.sent += entries.length;
    }
  }

  private async begin(turn: Turn): Promise<Reading> {
    const { context } = this.visit;
    const text = await context.texts.find(turn.prompt);
    if (text) await this.tell({ type: 'prompt', turnId: turn.id, text: clip(text, PROMPT_CHARS) });
    const reading = { entries: context.get(Transcripts).follow(turn), sent: 0, until: Infinity };
    this.readings.set(turn.id, reading);
    return reading;
  }

  private listen({ id: turnId }: Turn): () => void {
    const { socket, context } = this.visit;
    return context.get(Live).listen(activitySubject(turnId), TurnActivity, (activity) => {
      if (socket.bufferedAmount < MAX_UNSENT_BYTES) void this.tell({ type: 'activity', turnId, activity });
    });
  }

  private async readSteps({ agent }: Turn): Promise<void> {
    if (!isJob(agent) || this.settledJobs.has(agent.jobId)) return;
    const { subject, context } = this.visit;
    const job = subject.task?.jobs.find(({ jobId }) => jobId === agent.jobId);
    if (!job) return;
    const steps = await context.get(SetupSteps).ofJob(agent.projectId, job);
    await this.tellIfNew(`steps-${job.jobId}`, { type: 'steps', jobId: job.jobId, steps, now: Date.now() });
    if (job !== subject.task?.jobs.at(-1)) this.settledJobs.add(job.jobId);
  }

  private tell(news: News): Promise<void> {
    return sendJson(this.visit.socket, news);
  }
}
