import type { SetupStep, TranscriptEntry, TurnActivity, TurnOutcome } from '#contracts';

export interface Heading {
  title: string;
  about: string;
  /** Who works at the screen, as the subject of a sentence. */
  agent: string;
  viewer: string;
  /** Absent for a task that has had no job. */
  computerId?: string;
  /** Whether a computer that is off, and cannot be woken, is still to come. */
  upcoming: boolean;
}

export interface ShownScreen {
  computerId: string;
  power: 'asleep' | 'waking' | 'awake';
  canWake: boolean;
  /** Why it could not start, the last time it tried. */
  failure?: string;
  driver?: { viewerId: string; name: string; isYou: boolean };
  takeOver?: { reason: string };
}

export interface ShownTurn {
  id: string;
  agent: string;
  jobId?: string;
  startedAt: string;
  outcome?: TurnOutcome;
}

/** What the `live` socket sends. `now` is the server's clock, by which a running step's time is counted. */
export type News =
  | { type: 'heading'; heading: Heading }
  | { type: 'screen'; screen: ShownScreen }
  | { type: 'turns'; turns: ShownTurn[]; hasEarlier: boolean }
  | { type: 'prompt'; turnId: string; text: string }
  | { type: 'entries'; turnId: string; from: number; entries: TranscriptEntry[] }
  | { type: 'activity'; turnId: string; activity: TurnActivity }
  | { type: 'steps'; jobId: string; steps: SetupStep[]; now: number }
  | { type: 'problem'; text: string };

/** What the `screen` socket sends as text, between RFB's bytes. */
export type SeatNews =
  { type: 'seated'; viewerId: string } | { type: 'closing'; reason: string } | { type: 'problem'; text: string };
