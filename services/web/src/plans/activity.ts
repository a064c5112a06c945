import { activitySubject, ListStartedTurns, TurnActivity } from '#contracts';
import type { TranscriptEntry, Turn, TurnOutcome } from '#contracts';
import { Live, Transcripts, type Context } from '#eventing';
import { clip } from '#platform';
import { readable } from '../browser/screen/model.js';
import type { Activity } from './messages.js';

const ROWS = 6;
const ROW_CHARS = 300;

const ENDINGS: Record<TurnOutcome['status'], string> = {
  finished: 'has finished',
  parked: 'stopped to wait for an answer in Slack',
  paused: 'is paused at a daily cap',
  blocked: 'is blocked',
  failed: 'failed',
  stopped: 'was stopped',
};

type Row = Activity['rows'][number];

interface Reading {
  turnId: string;
  next: ReturnType<Transcripts['follow']>;
  stop(): void;
  rows: Row[];
  calls: number;
  begun?: Extract<TurnActivity, { type: 'step' }>;
}

function rowsOf(entry: TranscriptEntry): Row[] {
  if (entry.kind === 'steer') return [{ state: 'said', name: 'Told', text: clip(entry.text, ROW_CHARS) }];
  if (entry.kind === 'message') {
    return entry.continues || !entry.text ? [] : [{ state: 'said', text: clip(entry.text, ROW_CHARS) }];
  }
  const gist = entry.kind === 'tool' ? readable(entry.input).gist : '';
  return [{ state: entry.ok ? 'passed' : 'failed', name: clip(entry.name, ROW_CHARS), text: clip(gist, ROW_CHARS) }];
}

/** The end of the latest turn of one task at a time. */
export class ActivityFeed {
  private reading?: Reading;

  constructor(private readonly context: Context) {}

  async look(taskId: string): Promise<Activity> {
    const [latest] = await this.context.send(new ListStartedTurns({ of: { taskId }, limit: 1 }));
    if (!latest) return { taskId, about: 'No agent has begun yet.', rows: [] };
    const { turn, outcome } = latest;
    const reading = this.reading?.turnId === turn.id ? this.reading : this.begin(turn);
    for (let entries = await reading.next(); entries.length; entries = await reading.next()) {
      reading.calls += entries.filter(({ kind }) => kind === 'tool').length;
      reading.rows = [...reading.rows, ...entries.flatMap(rowsOf)].slice(-ROWS);
    }
    const { begun, calls, rows } = reading;
    const running: Row[] =
      !outcome && begun && begun.count > calls
        ? [{ state: 'running', name: begun.tool, text: clip(begun.detail ?? '', ROW_CHARS) }]
        : [];
    const state = outcome ? ENDINGS[outcome.status] : 'is at work';
    const about = `The ${turn.agent.kind} ${state}${outcome?.reason ? `: ${clip(outcome.reason, ROW_CHARS)}` : '.'}`;
    return { taskId, about, rows: [...rows, ...running] };
  }

  stop(): void {
    this.reading?.stop();
    this.reading = undefined;
  }

  private begin(turn: Turn): Reading {
    this.stop();
    const reading: Reading = {
      turnId: turn.id,
      next: this.context.get(Transcripts).follow(turn),
      stop: this.context.get(Live).listen(activitySubject(turn.id), TurnActivity, (activity) => {
        if (activity.type === 'step') reading.begun = activity;
      }),
      rows: [],
      calls: 0,
    };
    this.reading = reading;
    return reading;
  }
}
