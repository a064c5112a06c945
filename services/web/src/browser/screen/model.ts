import type { SetupStep, TranscriptEntry, TurnActivity } from '#contracts';
import type { Heading, News, ShownScreen, ShownTurn } from '../../screens/messages.js';

export interface TurnText {
  prompt?: string;
  entries: TranscriptEntry[];
  /** The reply as it streams, from `offset` on. */
  draft?: { offset: number; text: string };
  step?: Extract<TurnActivity, { type: 'step' }>;
}

export interface Model {
  heading?: Heading;
  screen?: ShownScreen;
  turns?: ShownTurn[];
  hasEarlier: boolean;
  texts: Record<string, TurnText>;
  steps: Record<string, SetupStep[]>;
  /** How far the server's clock is ahead of this one. */
  clockLeadMs: number;
}

export const EMPTY: Model = { hasEarlier: false, texts: {}, steps: {}, clockLeadMs: 0 };

function withActivity(text: TurnText, activity: TurnActivity): TurnText {
  if (activity.type === 'step') return { ...text, step: activity };
  const { draft } = text;
  const joins = draft && activity.offset >= draft.offset && activity.offset <= draft.offset + draft.text.length;
  if (!joins) return { ...text, draft: activity };
  return { ...text, draft: { ...draft, text: draft.text.slice(0, activity.offset - draft.offset) + activity.text } };
}

export function heard(model: Model, news: Exclude<News, { type: 'problem' }>): Model {
  const inTurn = (turnId: string, change: (text: TurnText) => TurnText): Model => ({
    ...model,
    texts: { ...model.texts, [turnId]: change(model.texts[turnId] ?? { entries: [] }) },
  });
  switch (news.type) {
    case 'heading':
      return { ...model, heading: news.heading };
    case 'screen':
      return { ...model, screen: news.screen };
    case 'turns':
      return { ...model, turns: news.turns, hasEarlier: news.hasEarlier };
    case 'steps':
      return { ...model, steps: { ...model.steps, [news.jobId]: news.steps }, clockLeadMs: news.now - Date.now() };
    case 'prompt':
      return inTurn(news.turnId, (text) => ({ ...text, prompt: news.text }));
    case 'entries':
      return inTurn(news.turnId, (text) => ({
        ...text,
        entries: [...text.entries.slice(0, news.from), ...news.entries],
      }));
    case 'activity':
      return inTurn(news.turnId, (text) => withActivity(text, news.activity));
  }
}

/** The entries, with each long message's parts joined. */
export function joined(entries: TranscriptEntry[]): TranscriptEntry[] {
  const whole: TranscriptEntry[] = [];
  for (const entry of entries) {
    const last = whole.at(-1);
    if (entry.kind !== 'message' || !entry.continues || last?.kind !== 'message') whole.push(entry);
    else whole[whole.length - 1] = { ...last, text: last.text + entry.text };
  }
  return whole;
}

/** What has streamed and is not yet among the entries. Offsets count into the messages, joined by blank lines. */
export function unsaid({ entries, draft }: TurnText): string {
  if (!draft) return '';
  const said = joined(entries).flatMap((entry) => (entry.kind === 'message' ? [entry.text] : []));
  return draft.text.slice(Math.max(0, said.join('\n\n').length - draft.offset)).trimStart();
}

export const runningStep = ({ entries, step }: TurnText): TurnText['step'] =>
  step && step.count > entries.filter(({ kind }) => kind === 'tool').length ? step : undefined;

/** A call's arguments, one to a line. The first usually says what it did. Input that was cut short is no longer JSON. */
export function readable(input: string): { gist: string; input: string } {
  try {
    const parsed: unknown = JSON.parse(input);
    if (typeof parsed === 'string') return { gist: parsed, input: parsed };
    const fields = Object.entries(parsed as object).map(([name, value]: [string, unknown]) => ({
      name,
      text: typeof value === 'string' ? value : JSON.stringify(value),
    }));
    return { gist: fields[0]?.text ?? '', input: fields.map(({ name, text }) => `${name}: ${text}`).join('\n') };
  } catch {
    return { gist: input, input };
  }
}

export function duration(ms: number): string {
  const seconds = Math.max(0, ms / 1000);
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  return seconds < 60 ? `${Math.floor(seconds)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
