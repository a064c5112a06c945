import type { KnownBlock } from '@slack/types';
import { currentAttempt, PLAN_LABELS, type Decision, type PlanView, type WholeStep } from '#contracts';
import { clip } from '#platform';
import { context, section, span, type Card, type Passage, type Text } from './blocks.js';
import { planButtons } from './plan-buttons.js';
import { notePlace, openNotes, type ReadNote } from './plan-notes.js';
import { cardOf, ROOM, short, sizeOf, type Part } from './plan-parts.js';
import { hasBegun, lossWarnings, progressOf, someOf, stepList, stepPassage } from './plan-steps.js';
import { counted, escaped, mention, oneLine } from './text.js';

/** A draft with more steps than this shows a line for each. */
export const STEPS_IN_FULL = 8;
export const NOTES_ON_CARD = 3;
const GOAL_ON_CARD = 1000;

export interface PlanDetails {
  project: string;
  goal?: string;
  /** Every step, for a draft that may be shown in full. */
  steps?: WholeStep[];
  /** The latest that are open. */
  notes: ReadNote[];
  /** The id of the graph's file in Slack. */
  picture?: string;
  departed?: boolean;
}

/** An owner sets a policy in order not to be asked, so its decisions do not ping them. */
export const decidedBy = ({ by, policy }: Decision): string => (policy ? "the project's policy" : mention(by));

function draftStanding({ requester, revising }: PlanView): string {
  return revising
    ? 'The coordinator is revising it. Nothing runs until it is approved.'
    : `${mention(requester)}, nothing runs until you approve it.`;
}

export function standingOf(plan: PlanView, departed = false): string {
  const { status, approval, stoppedBy, requester } = plan;
  if (departed && (status === 'draft' || status === 'stopped')) {
    return 'Its requester has left. Another member can take it over with Return to planning.';
  }
  switch (status) {
    case 'draft':
      return draftStanding(plan);
    case 'running':
      return approval ? `Approved by ${decidedBy(approval)}.` : '';
    case 'paused':
      return `No step starts until ${mention(requester)} decides on its amendment. Those at work go on.`;
    case 'stopped':
      return `${stoppedBy ? `${mention(stoppedBy)} stopped it. ` : ''}Its branches and commits are kept.`;
    case 'done':
      return 'Every step is done.';
    case 'failed':
      return 'Nothing more can run. Return it to planning, or ask the coordinator to replay the step that failed.';
    case 'discarded':
      return 'It will not run.';
  }
}

export function planHeading(plan: PlanView, departed?: boolean): Part[] {
  return [
    { heading: `Plan ${plan.number}: ${oneLine(plan.title)}` },
    section(`*${PLAN_LABELS[plan.status]}.* ${standingOf(plan, departed)}`),
    ...lossWarnings(plan),
  ];
}

export function planFacts(plan: PlanView, project: string): KnownBlock {
  const size = hasBegun(plan) ? progressOf(plan) : counted(plan.steps.length, 'step');
  return context(`${escaped(oneLine(project), 200)} · version ${plan.version} · ${size}`);
}

export function failedStarts({ steps }: PlanView): Passage[] {
  const failed = steps.filter(({ status }) => status === 'start-failed');
  const [first] = failed;
  if (!first) return [];
  const heading = `Could not start: ${someOf(failed.map(({ id }) => id))}`;
  return [{ heading, quote: clip(currentAttempt(first)?.reason ?? '', 500) }];
}

const goalParts = (goal: string): Part[] => [
  { quote: clip(goal, GOAL_ON_CARD) },
  ...(goal.length > GOAL_ON_CARD ? [context('*All steps* has the rest of this goal.')] : []),
];

function stepParts(plan: PlanView, steps: WholeStep[] = []): Part[] {
  const begun = hasBegun(plan);
  const whole = steps.map((step, index) => stepPassage(step, begun ? plan.steps[index]?.status : undefined));
  if (whole.length && sizeOf(whole) <= ROOM) return whole;
  const rest = plan.status === 'draft' ? [context('*All steps* has the goal and conditions of each.')] : [];
  return [stepList(plan), ...rest];
}

function noteParts(plan: PlanView, notes: ReadNote[]): Passage[] {
  if (!notes.length) return [];
  const lines = notes.map((note) => [span(`• ${notePlace(note, 60)}: ${short(note.words, 200)}`)]);
  return [{ heading: counted(openNotes(plan).length, 'open note'), lines }];
}

const pictureBlock = ({ number, steps }: PlanView, id: string): KnownBlock => ({
  type: 'image',
  slack_file: { id },
  alt_text: `The graph of Plan ${number}: ${counted(steps.length, 'step')}, with an arrow to each from those it waits for`,
});

export function planCard(plan: PlanView, details: PlanDetails): Card<Text> {
  const { project, goal, steps, notes, picture, departed } = details;
  const { number, title, status } = plan;
  const text = `Plan ${number}: ${escaped(oneLine(title), 400)}: ${PLAN_LABELS[status]}. ${standingOf(plan, departed)}`;
  const body = [
    ...(goal ? goalParts(goal) : []),
    ...stepParts(plan, steps),
    ...(picture ? [pictureBlock(plan, picture)] : []),
    ...failedStarts(plan),
    ...noteParts(plan, notes),
  ];
  return cardOf(text, [
    ...planHeading(plan, departed),
    ...(status === 'discarded' ? [] : body),
    planFacts(plan, project),
    planButtons(plan, { departed }),
  ]);
}
