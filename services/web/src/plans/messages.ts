import type { ArtifactKind, PlanStatus, StepStatus } from '#contracts';
import type { GraphLayout } from '#platform';
import type { Piece } from '../context/messages.js';

/** What an open amendment, or the approval of a draft that has run before, would do to a step. */
export type Proposal = 'insert' | 'change' | 'remove' | 'redo';

export interface ShownNode {
  /** A step's id, or for one that is only proposed, a name that no step can have. */
  key: string;
  id: string;
  /** Where its link leads, without the `#`. */
  place: string;
  title: string;
  checkpoint: boolean;
  status: StepStatus | 'proposed';
  label: string;
  proposal?: Proposal;
  notes: number;
  artifacts: number;
}

export interface ShownNote {
  noteId: string;
  by: string;
  text: string;
  stepId?: string;
  wasOn?: string;
  resolvedBy?: string;
}

export interface ShownPlan {
  heading: { title: string; about: string; viewer: string };
  status: PlanStatus;
  label: string;
  /** Where it stands, and who can move it on. */
  standing: string;
  goal: Piece[];
  revising: boolean;
  nodes: ShownNode[];
  removed: ShownNode[];
  notes: ShownNote[];
  amendments: { place: string; about: string; reason: string; isOpen: boolean }[];
}

export type ShownLayout = GraphLayout & { node: { width: number; height: number } };

export interface Words {
  checkpoint: boolean;
  goal: Piece[];
  acceptance: string[];
  fields: string[];
  after: { id: string; title: string }[];
  needs: string[];
  produces: string[];
}

export interface ListedArtifact {
  id: string;
  name: string;
  kind: ArtifactKind;
  bytes: number;
  comments: number;
}

export interface ShownAttempt {
  number: number;
  label: string;
  superseded: boolean;
  /** What the step asked for then, if that has since changed. */
  goal?: Piece[];
  task?: { id: string; number: number; stage: string; question?: string };
  pullRequest?: { number: number; url: string };
  commit?: string;
  stackedOn: string[];
  reason?: string;
  summary?: Piece[];
  verdict?: { about: string; summary: string; reportId: string };
  answer?: { about: string; fields: [label: string, value: string][]; note?: string };
  artifacts: ListedArtifact[];
}

export interface ShownStep extends Words {
  kind: 'step';
  id: string;
  isRemoved: boolean;
  /** Why it is not at work, where its status does not say. */
  why?: string;
  before: { id: string; title: string }[];
  /** Newest first. */
  attempts: ShownAttempt[];
  /** The task whose activity is shown. */
  taskId?: string;
}

export interface ShownArtifact {
  kind: 'artifact';
  file: ListedArtifact;
  step: { id: string; title: string };
  about: string;
  description?: string;
  comments: { id: string; by: string; text: string }[];
}

export interface ShownAmendment {
  kind: 'amendment';
  about: string;
  reason: string;
  outcome: string;
  changes: { proposal: Proposal; title: string; remark?: string; was?: Words & { title: string }; now?: Words }[];
}

export type Opened = ShownStep | ShownArtifact | ShownAmendment;

export interface Preview {
  artifactId: string;
  pieces: Piece[];
  /** Says what is left out. */
  cut?: string;
}

export interface Activity {
  taskId: string;
  about: string;
  rows: { state: 'said' | 'passed' | 'failed' | 'running'; name?: string; text: string }[];
}

/** What the `live` socket sends. `taken` names the note or comment that is now stored. */
export type News =
  | { type: 'layout'; layout: ShownLayout }
  | { type: 'plan'; plan: ShownPlan }
  | { type: 'opened'; place: string; opened?: Opened }
  | { type: 'preview'; preview: Preview }
  | { type: 'activity'; activity: Activity }
  | { type: 'taken'; id: string }
  | { type: 'problem'; text: string };
