import {
  CHECKS_UNREAD,
  holdWords,
  isClosed,
  RETIREMENT_WORDS,
  STAGE_LABELS,
  usageLine,
  WAIT_LABELS,
  type Job,
  type JobQueue,
  type JobTerms,
  type SetupStep,
  type TaskStage,
  type TaskView,
  type TaskWait,
  type Usage,
} from '#contracts';
import { clip } from '#platform';
import { context, richText, section, span, type Card, type Text } from './blocks.js';
import { placeInQueue } from './caps.js';
import { settingUp } from './setup.js';
import { invalidFileNote } from './config.js';
import { awaitingLine, endingLine, readinessBlocks, readinessFacts, roundBlocks } from './readiness.js';
import { missingSecretsNote } from './secrets.js';
import { overrideLine, taskButtons } from './task-buttons.js';
import { queueWords } from './task-queue.js';
import { jobTermsLines } from './terms.js';
import { counted, dateAndTime, escaped, link, mention, oneLine } from './text.js';
import { unpushedBlocks } from './unpushed.js';
import { verdictBlocks } from './verdict.js';

const STAGE_ICONS: Record<TaskStage, string> = {
  accepted: ':inbox_tray:',
  working: ':hammer_and_wrench:',
  'needs-input': ':speech_balloon:',
  held: ':hourglass_flowing_sand:',
  'pull-request-opened': ':mag:',
  verified: ':white_check_mark:',
  done: ':tada:',
  merged: ':checkered_flag:',
  abandoned: ':no_entry_sign:',
};

const JOB_STATES: Record<Exclude<Job['status'], 'waiting'>, string | undefined> = {
  queued: 'is queued for a free place',
  working: 'is working',
  finished: undefined,
  blocked: 'was blocked',
  failed: 'failed',
  stopped: 'was stopped',
};

export const stageLine = (stage: TaskStage): string => `${STAGE_ICONS[stage]} *${STAGE_LABELS[stage]}*`;

const pullRequestLink = ({ pullRequest }: TaskView): string | undefined =>
  pullRequest && link(pullRequest.url, `Pull request #${pullRequest.number}`);

function activityOf(
  { id, override, assignedBy, jobs, status, openCards, openLandings, deletedProject, held, retired }: TaskView,
  { ahead, wait = 'approval', steps = [], queue }: Surroundings,
): string | undefined {
  if (deletedProject) return 'Its project was deleted. Whatever was pushed stays on GitHub.';
  if (override) return overrideLine(override);
  if (retired)
    return `It is no longer wanted, since ${RETIREMENT_WORDS[retired]}. Whatever was pushed stays on GitHub.`;
  if (isClosed(status)) return undefined;
  if (held) return `It ${holdWords(held)}.`;
  if (assignedBy) return `${mention(assignedBy)} reassigned it. Nothing runs until it is taken on.`;
  if (wait === 'resume') return 'Approved, and waiting for an admin to resume repo writing.';
  if (openLandings.length) return 'An approved push is landing.';
  const job = jobs.at(-1);
  if (job?.status === 'waiting' && job.paused) return `The ${job.kind} is paused at a daily cap.`;
  if (job?.status === 'working' && ahead !== undefined) return `The ${job.kind} is queued: ${placeInQueue(ahead)}.`;
  const place = job?.status === 'queued' && queue && queueWords(id, queue);
  if (place) return `The ${job.kind} is queued, ${place}.`;
  const step = job?.status === 'working' && settingUp(steps);
  if (step) return `The ${job.kind} is ${step}.`;
  // A job counts as working for the first seconds of a card, while its call still waits.
  const standing = job?.status === 'working' && openCards.length ? 'waiting' : job?.status;
  const state = standing === 'waiting' ? `is ${WAIT_LABELS[wait]}` : standing && JOB_STATES[standing];
  const isAtWork = standing === 'queued' || standing === 'waiting';
  if (openCards.length && !isAtWork) return `A card is ${WAIT_LABELS[wait]}.`;
  if (!job || !state) return undefined;
  return `The ${job.kind} ${state}${job.reason ? `: ${escaped(job.reason, 1500)}` : '.'}`;
}

interface Surroundings {
  project: string;
  /** The name of its requester. A mention would ping them for every new card. */
  holder?: string;
  queue?: JobQueue;
  /** The names of its files. */
  files?: string[];
  jobs?: JobTerms;
  usage?: Usage;
  /** How many turns are ahead of its job's, while that waits for a slot. */
  ahead?: number;
  /** What its open cards wait for. */
  wait?: TaskWait;
  /** The set-up steps of its latest job. */
  steps?: SetupStep[];
}

const filesLine = (names: string[]): string =>
  `${counted(names.length, 'file')}: ${clip(oneLine(names.join(', ')), 300)}`;

const footerOf = (name: string, { repo, priority, revisitAt, step }: TaskView, holder?: string): string =>
  [
    name,
    step && `Plan ${step.planNumber}, step \`${step.stepId}\``,
    repo,
    holder && `For ${escaped(oneLine(holder), 100)}`,
    priority && '*Priority*',
    revisitAt && `Revisit ${dateAndTime(revisitAt)}`,
  ]
    .filter(Boolean)
    .join('  ·  ');

export function taskCard(task: TaskView, where: Surroundings): Card<Text> {
  const { number, stage, acceptance } = task;
  const name = `${escaped(where.project, 150)} #${number}`;
  const title = oneLine(task.title);
  const activity = endingLine(task) ?? activityOf(task, where) ?? awaitingLine(task);
  const question = task.status === 'needs_input' ? task.question : undefined;
  const howToAnswer = 'To answer, reply in this thread.';
  const pullRequest = pullRequestLink(task);
  const terms = [
    ...(acceptance ? [[span(`Acceptance: ${acceptance}`)]] : []),
    ...(where.files?.length ? [[span(filesLine(where.files))]] : []),
  ];
  const blocks = [
    richText({ heading: title, lines: terms }),
    section([[stageLine(stage), pullRequest].filter(Boolean).join('  ·  '), activity].filter(Boolean).join('\n')),
    ...(question ? [richText({ quote: question }), context(howToAnswer)] : []),
    ...roundBlocks(task),
    ...readinessBlocks(task),
    ...verdictBlocks(task),
    ...unpushedBlocks(task),
    ...invalidFileNote(task.jobs.at(-1)?.invalidFile),
    ...missingSecretsNote(task.jobs.at(-1)?.missingSecrets),
    ...taskButtons(task),
    ...jobTermsLines(where.jobs ?? {}).map(context),
    ...(where.usage?.calls ? [context(usageLine(where.usage))] : []),
    context(footerOf(name, task, where.holder)),
  ];
  const text = `${name} ${escaped(title, 400)}: ${STAGE_LABELS[stage]}`;
  const essentials = [
    text,
    pullRequest,
    ...readinessFacts(task),
    question ? `${escaped(question, 2000)}\n${howToAnswer}` : activity,
  ];
  return [
    { text, blocks },
    { text: essentials.filter(Boolean).join('\n'), blocks: [] },
  ];
}

export const movedTaskCard = (number: number): Text => ({
  text: `Task #${number} has changed hands, and has a new card.`,
  blocks: [],
});

/** The line that calls the requester, for a status that needs them or ends the task. */
export function taskNews(task: TaskView): Text | undefined {
  const subject = `${mention(task.requester)} Task #${task.number} (${escaped(clip(oneLine(task.title), 80), 400)})`;
  switch (task.status) {
    case 'needs_input':
      return { text: `${subject} needs your input. ${escaped(task.question ?? '', 500)}`.trim() };
    case 'done':
      return {
        text: `${subject} ${task.override ? `was marked done by ${mention(task.override.by)}` : 'is done'}. ${pullRequestLink(task) ?? ''}${task.readiness?.partial ? `\n${CHECKS_UNREAD}` : ''}`.trim(),
      };
    case 'merged':
      return { text: `${subject} was merged. ${pullRequestLink(task) ?? ''}`.trim() };
    case 'abandoned':
      if (task.retired) return { text: `${subject} was abandoned, because ${RETIREMENT_WORDS[task.retired]}.` };
      if (task.ending) return { text: `${subject} was abandoned, because ${pullRequestLink(task)} was closed.` };
      return { text: `${subject} was abandoned${task.deletedProject ? ', because its project was deleted' : ''}.` };
    default:
      return undefined;
  }
}
