import { idFrom } from '#contracts';
import type { Push } from '../../../services/playground/src/github/store.js';
import type { IssueView, PullDetail } from '../../support/github-client.js';
import { isTaskCard } from '../../support/job.js';
import { contentOf, type ShownMessage } from '../../support/playground.js';

/** `words` ends with a full stop, so that none begins another. */
export type Ping = { channel: string; thread: string; ts: string; words: string };

/** What the people did. Only what Slack or GitHub accepted is here. */
export interface Acts {
  pings: Ping[];
  /** Requests for a task, made of a bot. */
  requests: { channel: string; ts: string }[];
  /** The issues on which a task was asked for. */
  mentions: number[];
  /** What each card showed when its Approve was first pressed, and what GitHub had by then. */
  approved: { shown: string; branches: Record<string, string>; pulls: number[] }[];
  /** The commits that they pushed themselves. */
  commits: string[];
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

/** A bot says the last when the call that files its task has failed. */
export const saysItFailed = ({ text }: ShownMessage) => FAILURE.test(text) || text.includes('I could not hand it over');

export const markerOn = ({ metadata }: ShownMessage) => metadata?.event_payload?.id;

/** A notice may land after the thread's next message, so only its marker says which one it is about. */
export const isFailureOf = ({ channel, ts }: Ping, message: ShownMessage) =>
  FAILURE.test(message.text) && markerOn(message) === idFrom('ending', idFrom('message', channel, ts));

export const isAnswerTo = (words: string, message: ShownMessage) =>
  contentOf(message).includes(words.replace('ping', 'pong'));

export const repliesIn = (messages: ShownMessage[], channel: string, thread: string) =>
  messages.filter((message) => message.bot_id && message.channel === channel && message.thread_ts === thread);

export const stageOf = (card: ShownMessage) => card.text.split(': ').at(-1)!;

export const isAtRest = (card: ShownMessage) => /^(Done|Needs your input)/.test(stageOf(card));

export const taskCardsIn = (messages: ShownMessage[]) => messages.filter(isTaskCard);
