import {
  AddDetail,
  AddJob,
  AddJobSteer,
  AddTaskFiles,
  AwaitStep,
  BeginLanding,
  CloseCard,
  CloseWithProject,
  DropMember,
  EndLanding,
  EndPullRequest,
  EndRun,
  EndStep,
  HaltTask,
  HoldTask,
  isClosed,
  JoinTask,
  LinkPullRequest,
  NoteFailedPush,
  NoteVisit,
  NoteSlackText,
  ObserveHead,
  ObserveReadiness,
  OpenCard,
  OpenTask,
  OverrideDone,
  PROJECT_DELETED,
  RecordCardThread,
  RecordMention,
  RecordReassignment,
  RecordTaskAnswer,
  RecordVerdictCheck,
  Refusal,
  ReleaseTask,
  ReportVerdict,
  ResumeJob,
  RetireTask,
  Retitle,
  SendBack,
  SetPriority,
  SetRevisit,
  SetStatus,
  StartRun,
  StopJob,
  TakeJobSteer,
  TakeOverTask,
  type Task,
  type TaskEvent,
} from '#contracts';
import type { Decider } from '#eventing';
import { recordAnswer, setRevisit } from '../attention/attention-rules.js';
import { endPullRequest, observeReadiness, resumed, sendBack } from '../follow-through/follow-through-rules.js';
import { addJob, closeCard, endRun, reportVerdict, resumeJob, startRun, stopJob } from '../job/job-rules.js';
import { addSteer, takeSteer } from '../job/steer-rules.js';
import {
  addFiles,
  overrideDone,
  reassign,
  recordCardThread,
  refuseIfOverridden,
  setPriority,
} from '../orders/order-rules.js';
import { halt, noteSlackText, recordMention } from '../mention/mention-rules.js';
import { hold, release, retire, unlessHeld } from '../plans/run/hold-rules.js';
import { dropMember, takeOver } from '../removal/removal-rules.js';
import { finish } from './done-rule.js';
import { evolveTask } from './evolve-task.js';
import { join } from './join.js';
import { ask, endStep, isAdrift, nextStep } from './next-step.js';
import { isOutdated, openJobOf, refuseIfFinal, refuseIfHeld } from './standing.js';

export const taskCommands = [
  ...[AddJobSteer, TakeJobSteer],
  ...[OpenTask, AddDetail, Retitle, SetStatus, AwaitStep, EndStep],
  ...[AddJob, StartRun, EndRun, ResumeJob, StopJob, ReportVerdict, OpenCard, CloseCard],
  ...[BeginLanding, EndLanding, NoteFailedPush, LinkPullRequest, ObserveHead],
  ...[SendBack, ObserveReadiness, EndPullRequest, RecordVerdictCheck],
  ...[SetPriority, RecordReassignment, OverrideDone, RecordCardThread, AddTaskFiles, NoteVisit],
  ...[RecordMention, HaltTask, NoteSlackText],
  ...[HoldTask, ReleaseTask, RetireTask],
  ...[DropMember, TakeOverTask, JoinTask, RecordTaskAnswer, SetRevisit, CloseWithProject],
];

type TaskCommand = InstanceType<(typeof taskCommands)[number]>;

/** Jobs, cards and landings live here with the status, so that the done rule holds under any race. */
export const task: Decider<Task, TaskCommand, TaskEvent> = {
  name: 'task',
  evolve: evolveTask,
  decide(state, command) {
    if (command.type === 'task.open') return state ? [] : [{ type: 'task.opened', data: command.data }];
    if (!state) throw new Refusal('unknown-task', 'There is no such task.');
    return unlessHeld(state, decideOn(state, command));
  },
};

function decideOn(state: Task, { type, data }: Exclude<TaskCommand, OpenTask>): TaskEvent[] {
  switch (type) {
    case 'task.add-detail':
      refuseIfFinal(state);
      return state.details.includes(data.detail) ? [] : [{ type: 'task.detail-added', data }];
    case 'task.retitle':
      return state.title === data.title ? [] : [{ type: 'task.retitled', data }];
    case 'task.set-status':
      return setStatus(state, data);
    case 'task.await-step':
      return state.openSteps.includes(data.turnId) ? [] : [{ type: 'task.step-awaited', data }];
    case 'task.end-step':
      return endStep(state, data);
    case 'task.add-job':
      return addJob(state, data);
    case 'task.start-run':
      return startRun(state, data.runId);
    case 'task.end-run':
      return endRun(state, data);
    case 'task.add-steer':
      return addSteer(state, data);
    case 'task.take-steer':
      return takeSteer(state, data);
    case 'task.resume-job':
      return resumeJob(state, data.runId);
    case 'task.stop-job':
      if (!openJobOf(state)) throw new Refusal('no-job', `Nobody is working on task #${state.number}.`);
      return stopJob(state);
    case 'task.report-verdict':
      return reportVerdict(state, data);
    case 'task.open-card':
      if ([...state.openCards, ...state.closedCards].includes(data.approvalId)) return [];
      return [{ type: 'task.card-opened', data }];
    case 'task.close-card':
      if (state.closedCards.includes(data.approvalId)) return [];
      if (data.coordinator) return closeCoordinatorsCard(state, data);
      // A job's card is withdrawn when the job is stopped, and whoever stopped it is already acting on the task.
      return data.withdrawn && data.resume ? closeCard(state, data) : thenWake(state, closeCard(state, data));
    case 'task.begin-landing':
      if (state.openLandings.includes(data.approvalId)) return [];
      refuseIfFinal(state);
      return [...(state.pullRequest ? resumed(state) : []), { type: 'task.landing-begun', data }];
    case 'task.end-landing':
      if (!state.openLandings.includes(data.approvalId)) return [];
      return [{ type: 'task.landing-ended', data }];
    case 'task.note-failed-push':
      return state.unpushed?.reason === data.reason ? [] : [{ type: 'task.push-failed', data }];
    case 'task.link-pull-request':
      if (state.pullRequest?.number === data.number) return [];
      return thenWake(state, [...resumed(state), { type: 'task.pull-request-linked', data }]);
    case 'task.observe-head':
      return observeHead(state, data);
    case 'task.send-back':
      return sendBack(state, data);
    case 'task.observe-readiness':
      return observeReadiness(state, data);
    case 'task.end-pull-request':
      return endPullRequest(state, data);
    case 'task.record-verdict-check':
      return state.verdictCheck?.jobId === data.jobId ? [] : [{ type: 'task.verdict-published', data }];
    case 'task.record-mention':
      return recordMention(state, data);
    case 'task.halt':
      return halt(state, data);
    case 'task.note-slack-text':
      return noteSlackText(state);
    case 'task.drop-member':
      return dropMember(state, data);
    case 'task.record-answer':
      return recordAnswer(state, data);
    case 'task.set-revisit':
      return setRevisit(state, data);
    case 'task.set-priority':
      return setPriority(state, data);
    case 'task.record-reassignment':
      return reassign(state, data);
    case 'task.override-done':
      return overrideDone(state, data);
    case 'task.record-card-thread':
      return recordCardThread(state, data);
    case 'task.note-visit':
      return state.visitedBy === data.turnId ? [] : [{ type: 'task.visited', data }];
    case 'task.add-files':
      return addFiles(state, data.lists);
    case 'task.join':
      return join(state, data.followers);
    case 'task.take-over':
      return takeOver(state, data);
    case 'task.hold':
      return hold(state, data);
    case 'task.release':
      return release(state, data);
    case 'task.retire':
      return retire(state, data);
    case 'task.close-with-project':
      if (state.deletedProject) return [];
      return [
        { type: 'task.project-deleted', data: { ...data, cutShort: !isClosed(state.status) } },
        ...stopJob(state, PROJECT_DELETED),
      ];
  }
}

/** A change that no job will report must wake the coordinator itself. */
function thenWake(state: Task, events: TaskEvent[]): TaskEvent[] {
  const next = events.reduce<Task | undefined>(evolveTask, state);
  return next && isAdrift(next) ? [...events, nextStep(next)] : events;
}

/** Nobody is woken: the coordinator hears the outcome by itself, and the end of that turn decides what follows. */
function closeCoordinatorsCard(state: Task, data: CloseCard['data']): TaskEvent[] {
  const events = closeCard(state, data);
  const next = events.reduce<Task | undefined>(evolveTask, state);
  const isLeft = data.coordinator === 'stopped' && next && isAdrift(next) && !next.openSteps.length && !next.awaiting;
  return isLeft ? [...events, ask('The coordinator was stopped. How should the task go on?')] : events;
}

function setStatus(state: Task, { status, question, seen, askedAt, askedIn }: SetStatus['data']): TaskEvent[] {
  if ((status === 'needs_input') !== (question !== undefined)) {
    throw new Refusal('question-mismatch', 'The status needs_input must have a question, and no other may.');
  }
  if (status === state.status && question === state.question) return [];
  refuseIfFinal(state);
  refuseIfOverridden(state, askedAt);
  if (status !== 'abandoned') refuseIfHeld(state);
  if (status === 'done') return finish(state, seen);
  return [
    ...(status === 'abandoned' ? stopJob(state) : []),
    { type: 'task.status-changed', data: { status, question, ...(question && askedIn && { askedIn }) } },
  ];
}

function observeHead(state: Task, { unattended, ...look }: ObserveHead['data']): TaskEvent[] {
  const { sha, before } = look;
  if (!state.pullRequest || state.pullRequest.sha === sha) return [];
  // What was read before or during a landing, or before another look, may be older than what that records.
  if (isOutdated(state, look) || state.openLandings.length || (before && before.sha !== state.pullRequest.sha))
    return [];
  const moved: TaskEvent[] = [...resumed(state), { type: 'task.head-moved', data: { sha } }];
  return unattended && (state.status === 'done' || state.awaiting) ? thenWake(state, moved) : moved;
}
