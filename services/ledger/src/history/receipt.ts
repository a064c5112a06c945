import { isTestsOnly, type DraftPullRequest, type PullReceipt, type Task, type Verification } from '#contracts';
import type { Recorded } from '#eventing';
import { verdictIsStale } from '../task/standing.js';
import { approvalOf, branchIn, type Branch } from './branch-moves.js';
import { refOf } from './keys.js';
import { ofType, type Story } from './story.js';

/** More than a comment can show, and few enough for one message. */
const MOST_LISTED = 200;

export type Facts = Omit<PullReceipt, 'usage'>;

export interface Opening {
  cardId: string;
  draft: DraftPullRequest;
  number: number;
  settled: Recorded;
}

/** The pull requests that cards opened, oldest first. */
export const openingsIn = (story: Story): Opening[] =>
  ofType(story.events, 'approval.settled').flatMap((settled) => {
    const draft = story.card(settled.streamId)?.action;
    const number = Number(/\/(\d+)$/.exec(settled.data.url ?? '')?.[1]);
    return draft?.kind === 'pull-request' && settled.data.succeeded && number
      ? [{ cardId: settled.streamId, draft, number, settled }]
      : [];
  });

function listed({ moves, declined }: Branch): Pick<Facts, 'moves' | 'earlier' | 'declined'> {
  const left = moves.slice(0, -MOST_LISTED);
  const earlier = { moves: left.length, outside: left.filter(({ approved }) => !approved).length };
  return { moves: moves.slice(-MOST_LISTED), earlier, declined };
}

function verificationsOf(story: Story, task: Task): Verification[] {
  const reports = ofType(story.events, 'task.verdict-reported').slice(-MOST_LISTED);
  return reports.map(({ time: at, data }, index) => {
    const isStale = verdictIsStale({ ...task, verdict: data }) || data.sha !== (task.ending?.sha ?? data.sha);
    const standing = isStale ? 'stale' : index === reports.length - 1 ? 'current' : 'replaced';
    return { result: data.result, sha: data.sha, at, testsOnly: isTestsOnly(data), standing };
  });
}

function overrideOf(story: Story, task: Task): Facts['override'] {
  const marked = ofType(story.events, 'task.marked-done').at(-1);
  if (!marked) return undefined;
  const { by, at, head, verdict } = marked.data;
  const passed = verdict?.result === 'pass' && !verdict.stale;
  return { login: story.login(by, marked), at, head, passed, stands: task.override !== undefined };
}

function handoversOf(story: Story, first: string): Facts['handovers'] {
  let holder = first;
  return story.events.flatMap((event) => {
    // Someone who was only offered the task, or left with it, has not asked for anything.
    const takes =
      event.type === 'task.taken-over' || (event.type === 'task.reassigned' && event.data.by === event.data.requester);
    if (!takes || event.data.requester === holder) return [];
    holder = event.data.requester;
    return [{ login: story.login(holder, event), at: event.time }];
  });
}

export function taskReceipt(story: Story, taskId: string, task: Task): Facts | undefined {
  const [opened] = ofType(story.events, 'task.opened');
  if (!opened) return undefined;
  const { requester } = opened.data;
  const ended = ofType(story.events, 'task.pull-request-ended').at(-1);
  const origin = ofType(story.events, 'handoff.made')[0]?.data.origin;
  const opening = openingsIn(story).find(({ number }) => number === task.pullRequest?.number);
  return {
    task: { number: task.number, status: task.status },
    asked: {
      login: story.login(requester, opened),
      at: opened.time,
      issue: origin?.kind === 'issue' ? origin.issue : undefined,
    },
    handovers: handoversOf(story, requester).slice(-MOST_LISTED),
    opened: opening && approvalOf(story, opening.cardId),
    head: task.ending?.sha ?? task.pullRequest?.sha,
    ended: ended && { state: ended.data.state, login: ended.data.mergedBy, at: ended.time },
    ...listed(branchIn(story, (update) => update.taskId === taskId)),
    verifications: verificationsOf(story, task),
    override: overrideOf(story, task),
  };
}

/** A name may be used again once its branch is deleted, so this keeps only the life in which the card came. */
export function lifeOfBranch(story: Story, { draft, settled }: Opening): Story {
  const births = ofType(story.events, 'approval.settled').flatMap(({ streamId, sequence, data }) => {
    const push = story.card(streamId)?.action;
    const creates = push?.kind === 'push' && push.refs.some(({ ref, from }) => ref === refOf(draft.head) && !from);
    const asked = story.events.find((event) => event.streamId === streamId)?.sequence ?? sequence;
    return creates && data.succeeded ? [asked] : [];
  });
  const from = births.findLast((birth) => birth < settled.sequence) ?? 0;
  const until = births.find((birth) => birth > settled.sequence) ?? Infinity;
  return story.only(({ sequence }) => sequence >= from && sequence < until);
}

export function botReceipt(story: Story, { cardId, draft }: Opening): Facts | undefined {
  const request = ofType(story.events, 'approval.requested').find(({ streamId }) => streamId === cardId);
  if (!request) return undefined;
  return {
    asked: { login: story.login(request.data.turn.requester, request), at: request.time },
    handovers: [],
    opened: approvalOf(story, cardId),
    ...listed(branchIn(story, ({ ref }) => ref === refOf(draft.head))),
    verifications: [],
  };
}
