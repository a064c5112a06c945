import { PLAN_LABELS, type Artifact, type PlanView, type ReviewNote } from '#contracts';
import { clip } from '#platform';
import { renderAlone } from '../context/markdown.js';
import { aboutAmendment } from './amendment.js';
import { nodeOf, nodesOf } from './graph.js';
import type { ShownNote, ShownPlan } from './messages.js';
import type { Reader } from './reader.js';

const REASON_CHARS = 200;

async function standingOf({ status, requester, approval, stoppedBy }: PlanView, { nameOf }: Reader): Promise<string> {
  const name = await nameOf(requester);
  switch (status) {
    case 'draft':
      return `A draft runs nothing. ${name} can approve it in Slack.`;
    case 'paused':
      return `No step starts until ${name} has decided on each amendment, in Slack.`;
    case 'stopped':
      if (!stoppedBy) return `Stopped, because ${name} has left. A member can return it to planning in Slack.`;
      return `${await nameOf(stoppedBy)} stopped it. Its commits are kept, and ${name} can resume it in Slack.`;
    case 'failed':
      return `Nothing more can run. ${name} can return it to planning in Slack.`;
    case 'discarded':
      return 'It was discarded, and will not run.';
    case 'running':
    case 'done': {
      const by = await nameOf(approval?.by ?? requester);
      return `For ${name}. Approved by ${approval?.policy ? `the policy that ${by} set` : by}.`;
    }
  }
}

const noteOf = async (note: ReviewNote, { nameOf, read }: Reader): Promise<ShownNote> => ({
  noteId: note.noteId,
  stepId: note.stepId,
  wasOn: note.wasOn?.title,
  by: await nameOf(note.by),
  text: await read(note.text),
  resolvedBy: note.resolvedBy && (await nameOf(note.resolvedBy)),
});

export const overviewOf = async (
  plan: PlanView,
  artifacts: Artifact[],
  reader: Reader,
): Promise<Omit<ShownPlan, 'heading'>> => ({
  status: plan.status,
  label: PLAN_LABELS[plan.status],
  standing: await standingOf(plan, reader),
  goal: plan.goal ? renderAlone(await reader.read(plan.goal)) : [],
  revising: plan.revising,
  nodes: nodesOf(plan, artifacts),
  removed: plan.removed.map((step) => nodeOf(step, plan, artifacts)),
  notes: await Promise.all(plan.notes.map((note) => noteOf(note, reader))),
  amendments: await Promise.all(
    plan.amendments.toReversed().map(async (amendment) => ({
      place: `amendment=${amendment.amendmentId}`,
      about: aboutAmendment(amendment, plan),
      reason: clip(await reader.read(amendment.reason), REASON_CHARS),
      isOpen: amendment.status === 'open',
    })),
  ),
});
