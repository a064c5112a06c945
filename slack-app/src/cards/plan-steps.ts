import { currentAttempt, STEP_LABELS, StepStatus } from '#contracts';
import type { CheckpointField, PlanView, StepOutline, StepView, WholeStep } from '#contracts';
import { firstLines, span, type Line, type Passage } from './blocks.js';
import { ROOM, short } from './plan-parts.js';
import { oneLine } from './text.js';

const LISTED = 25;
const NAMED = 4;

const SIGNS: Record<StepStatus, string> = {
  pending: '○',
  running: '◐',
  waiting: '◆',
  'start-failed': '✕',
  stopped: '■',
  done: '✓',
  failed: '✕',
  skipped: '–',
};
const MOST_PRESSING: StepStatus[] = ['start-failed', 'waiting', 'failed', 'running', 'stopped', 'pending'];

export const someOf = (names: string[], most = NAMED): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');

/** What is lost is never left to the part that may be shortened. */
export function lossWarnings({ superseded = [] }: Pick<PlanView, 'superseded'>): Passage[] {
  const warning = (finished: boolean, words: string): Line[] => {
    const ids = superseded.filter((step) => step.finished === finished).map(({ id }) => id);
    return ids.length ? [[span(`⚠ ${words}: `, 'bold'), span(someOf(ids, 8))]] : [];
  };
  const lines = [
    ...warning(true, 'Touches finished steps, whose old results are kept'),
    ...warning(false, 'Abandons work in progress, whose pushed commits stay'),
  ];
  return lines.length ? [{ lines }] : [];
}

export const stepName = ({ id, title }: Pick<StepOutline, 'id' | 'title'>, max = 200): Line => [
  span(short(title, max), 'bold'),
  span(' '),
  span(id, 'code'),
];

export const fieldInWords = ({ label, required, choices }: CheckpointField): string =>
  oneLine(`${label}${required ? ' (required)' : ''}${choices ? `: ${choices.join(' / ')}` : ''}`);

const labelled = (label: string, items: string[]): Line[] =>
  items.length ? [[span(`${label}: ${oneLine(items.join(', '))}`)]] : [];

/** Every word of a step. */
export function stepPassage(step: WholeStep, status?: StepStatus, lead: Line = []): Passage {
  const marks = [...(step.kind === 'checkpoint' ? ['checkpoint'] : []), ...(status ? [STEP_LABELS[status]] : [])];
  return {
    lines: [
      [...lead, ...stepName(step), ...marks.map((mark) => span(` · ${mark}`))],
      ...labelled('After', step.depends_on),
      ...labelled('Needs', step.needs),
      ...labelled('Produces', step.produces),
    ],
    quote: [
      step.goal,
      ...step.acceptance.map((condition) => `Done when: ${oneLine(condition)}`),
      ...step.fields.map((field) => `Asks: ${fieldInWords(field)}`),
    ].join('\n'),
  };
}

/** A draft's steps have a status worth showing only if it ran before it was returned. */
export const hasBegun = ({ approval, steps }: PlanView): boolean =>
  Boolean(approval) || steps.some(({ attempts }) => attempts.length);

function stepLine(step: StepView, begun: boolean): Line {
  const { kind, status, depends_on } = step;
  const pullRequest = currentAttempt(step)?.commit?.pullRequest;
  const marks = [
    kind === 'checkpoint' && 'checkpoint',
    status !== 'pending' && STEP_LABELS[status],
    status === 'pending' && depends_on.length && `after ${someOf(depends_on)}`,
    status === 'done' && pullRequest && `pull request #${pullRequest}`,
  ].filter(Boolean);
  return [span(`${begun ? SIGNS[status] : '•'} `), ...stepName(step, 70), ...marks.map((mark) => span(` · ${mark}`))];
}

/** One line for each step. When not all fit, those that need attention come first. */
export function stepList(plan: PlanView): Passage {
  const { steps } = plan;
  const rank = ({ status }: StepView): number => MOST_PRESSING.indexOf(status) + 1 || MOST_PRESSING.length + 1;
  const shown = steps.length > LISTED ? steps.toSorted((a, b) => rank(a) - rank(b)).slice(0, LISTED) : steps;
  const begun = hasBegun(plan);
  const lines = shown.map((step) => stepLine(step, begun));
  return { lines: firstLines(lines, steps.length, ROOM) };
}

export function progressOf({ steps }: PlanView): string {
  const count = (status: StepStatus): number => steps.filter((step) => step.status === status).length;
  const others = StepStatus.options.filter((status) => status !== 'done' && status !== 'pending' && count(status));
  return [
    `${count('done')} of ${steps.length} done`,
    ...others.map((status) => `${count(status)} ${STEP_LABELS[status].toLowerCase()}`),
  ].join(' · ');
}
