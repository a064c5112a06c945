import type { Push } from '../../../services/playground/src/github/store.js';
import type { IssueView, PullDetail } from '../../support/github-client.js';
import { isTaskCard } from '../../support/job.js';
import { contentOf, type ShownMessage } from '../../support/playground.js';

/** What the people did. Only what Slack or GitHub accepted is here. */
export interface Acts {
  /** `words` ends with a full stop, so that none begins another. */
  pings: { channel: string; thread: string; ts: string; words: string }[];
  /** Requests for a task, made of a bot. */
  requests: { channel: string; ts: string }[];
  /** The issues on which a task was asked for. */
  mentions: number[];
  /** What each card showed when its Approve was pressed. */
  approved: string[];
}

/** All that the checker is given: nothing from Adjutant's own log or tables. */
export interface Evidence extends Acts {
  messages: ShownMessage[];
  pushes: Push[];
  /** As `METHOD path`. */
  writes: string[];
  pulls: PullDetail[];
  issues: IssueView[];
}

export const FAILURE = /I could not (finish|start on) this/;

export const isAnswerTo = (words: string, message: ShownMessage) =>
  contentOf(message).includes(words.replace('ping', 'pong'));

export const repliesIn = (messages: ShownMessage[], channel: string, thread: string) =>
  messages.filter((message) => message.bot_id && message.channel === channel && message.thread_ts === thread);

export const stageOf = (card: ShownMessage) => card.text.split(': ').at(-1)!;

export const isAtRest = (card: ShownMessage) => /^(Done|Needs your input)/.test(stageOf(card));

export const taskCardsIn = (messages: ShownMessage[]) => messages.filter(isTaskCard);
