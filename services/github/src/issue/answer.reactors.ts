import { answerIn, FindTask, hasHeardSlack, hasPostedAnswer, idFrom, placeOf, taskOf } from '#contracts';
import type { TaskView, WantNotice } from '#contracts';
import { reactor, Transcripts } from '#eventing';
import { clip } from '#platform';
import { wantNotice } from './issue.js';

// More than is ever posted, and it fits one stored text.
const LONGEST_ANSWER = 300_000;

const UNANSWERED = 'I could not answer that. Mention me to try again, or see the task in Slack.';
const PAUSED = "I am paused at a daily cap. I go on when the workspace's owner raises it in Slack, or the day ends.";
const ASKED_IN_SLACK = 'has a question, which is in Slack.';

/** Once there is a pull request, the status comment tells of each step. An engineer who only looked is an answer. */
function owesAnswer({ pullRequest, jobs }: TaskView): boolean {
  const job = jobs.at(-1);
  return !pullRequest || (job?.kind === 'engineer' && job.status === 'finished' && !job.pushed);
}

export const answerOnGitHub = reactor('answer-on-github', {
  'lane.turn-ended': async ({ data: { turn, outcome } }, { send, get, texts }): Promise<WantNotice[]> => {
    const { github, id } = turn;
    const taskId = turn.agent.kind === 'coordinator' && taskOf(turn);
    const task = github && taskId && (await send(new FindTask({ id: taskId })));
    if (!task || task.deletedProject || !['finished', 'failed'].includes(outcome.status)) return [];
    const transcript = await get(Transcripts).read(turn);
    const answer = outcome.status === 'finished' && (github.askedAt || owesAnswer(task)) && answerIn(transcript);
    if (answer) {
      const text = await texts.put(task.projectId, idFrom('answer', id), clip(answer, LONGEST_ANSWER));
      return [wantNotice(github, { kind: 'answer', id, text })];
    }
    // With nobody at work on it, the task asks how to go on, and says why.
    const isBusy = task.status === 'done' || task.jobs.some(({ status }) => /queued|working|waiting/.test(status));
    const isLost = github.askedAt && outcome.status === 'failed' && isBusy && !hasPostedAnswer(transcript);
    return isLost ? [wantNotice(github, { kind: 'note', id, text: UNANSWERED })] : [];
  },

  'lane.turn-paused': ({ data: { turn } }) =>
    turn.agent.kind === 'coordinator' && turn.github?.askedAt
      ? [wantNotice(turn.github, { kind: 'note', id: idFrom('paused', turn.github.askedAt), text: PAUSED })]
      : [],

  // An edit of the status comment would notify nobody.
  'task.status-changed': async ({ id: eventId, streamId, data: { question, askedIn } }, { send, texts }) => {
    const task = question && (await send(new FindTask({ id: streamId })));
    const place = task && (askedIn ?? placeOf(task));
    if (!task || !place || task.question !== question || task.halted || task.assignedBy) return [];
    const id = idFrom('question', eventId);
    if (!askedIn && (await hasHeardSlack(task, send))) {
      return [wantNotice(place, { kind: 'note', id, text: `Task ${task.number} ${ASKED_IN_SLACK}` })];
    }
    return [wantNotice(place, { kind: 'question', id, text: await texts.put(task.projectId, id, question) })];
  },
});
