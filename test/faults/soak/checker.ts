import { contentOf } from '../../support/playground.js';
import { isAnswerTo, isAtRest, isFailureOf, markerOn, repliesIn, saysItFailed } from './evidence.js';
import { stageOf, taskCardsIn, type Evidence } from './evidence.js';

/** What the app may write on GitHub with no card. Opening a pull request is checked by itself. */
const NEEDS_NO_CARD = /\/(access_tokens|graphql|pulls|reactions(\/\d+)?|comments(\/\d+)?|check-runs(\/\d+)?|attempts)$/;

const isApp = (user: string) => user.startsWith('adjutant');

const repeatsIn = <T>(items: T[]) => [...new Set(items.filter((item, index) => items.indexOf(item) !== index))];

/** A turn that was killed is answered by the notice that says so, which may follow what it had already written. */
function* answeredOnce({ pings, messages }: Evidence) {
  for (const ping of pings) {
    const { channel, thread, words } = ping;
    const answers = messages.filter((message) => message.bot_id && isAnswerTo(words, message));
    const failures = repliesIn(messages, channel, thread).filter((reply) => isFailureOf(ping, reply));
    const pongs = answers.flatMap(({ text }) => text.split(words.replace('ping', 'pong')).slice(1));
    if (!answers.length && !failures.length) yield `Never answered: ${words}`;
    if (pongs.length > 1) yield `Answered twice: ${words}`;
    if (answers.some((answer) => answer.channel !== channel || answer.thread_ts !== thread))
      yield `Answered elsewhere: ${words}`;
  }
  // Slack ends a stream by itself in time, but only the app marks it.
  const isLeft = (message) => message.streaming || (message.streaming === false && !markerOn(message));
  for (const { channel, ts } of messages.filter(isLeft)) yield `Left streaming: ${channel} ${ts}`;
}

function* oneTaskEach({ requests, mentions, messages, issues }: Evidence) {
  for (const { channel, ts } of requests) {
    const replies = repliesIn(messages, channel, ts);
    const cards = taskCardsIn(replies).length;
    if (cards > 1) yield `Several task cards for the request at ${ts}`;
    if (!cards && !replies.some(saysItFailed)) yield `Never answered: the request at ${ts}`;
  }
  const cards = taskCardsIn(messages.filter(({ channel }) => channel === 'shop')).length;
  if (cards !== mentions.length) yield `${cards} task cards for ${mentions.length} mentions on GitHub`;
  for (const { number, comments } of issues.filter(({ number }) => mentions.includes(number))) {
    if (!comments.some(({ user }) => isApp(user))) yield `Never answered: issue ${number}`;
  }
  for (const card of taskCardsIn(messages)) if (!isAtRest(card)) yield `Stuck: ${card.text}`;
}

function* nothingPostedTwice({ messages, issues, pulls }: Evidence) {
  const markers = messages.flatMap((message) => markerOn(message) ?? []);
  for (const id of repeatsIn(markers))
    yield `Posted twice: ${messages.find((message) => markerOn(message) === id)!.text}`;
  for (const { number, comments } of [...issues, ...pulls]) {
    const bodies = comments.filter(({ user }) => isApp(user)).map(({ body }) => body);
    const kinds = bodies.map((body) => /<!--.*?-->/.exec(body)?.[0] ?? body);
    for (const kind of repeatsIn(kinds)) yield `Commented twice on #${number}: ${kind}`;
  }
}

function* nothingUnapproved({ approved, commits, pushes, pulls, writes }: Evidence) {
  const approvalsOf = (...parts: string[]) =>
    approved.filter(({ shown }) => parts.every((words) => shown.includes(words)));
  const landed = pushes.filter(({ after, refused }) => !commits.includes(after) && !refused);
  for (const { ref, after } of landed) {
    const branch = ref.replace('refs/heads/', '');
    const cards = approvalsOf('Push to', branch, after.slice(0, 7));
    if (!cards.some(({ branches }) => branches[branch] !== after))
      yield `Pushed without approval: ${branch} at ${after}`;
  }
  for (const push of repeatsIn(landed.map(({ ref, after }) => `${ref} at ${after}`))) yield `Pushed twice: ${push}`;
  for (const { number, head, draft } of pulls) {
    const wasApproved = approvalsOf('Draft pull request', head).some((card) => !card.pulls.includes(number));
    if (!draft || !wasApproved) yield `Opened without approval: pull request ${number}`;
  }
  for (const head of repeatsIn(pulls.map(({ head }) => head))) yield `Opened twice: a pull request from ${head}`;
  for (const write of writes) if (!NEEDS_NO_CARD.test(write)) yield `Wrote without approval: ${write}`;
}

function* doneMeansVerified({ messages, pulls }: Evidence) {
  for (const card of taskCardsIn(messages).filter((card) => stageOf(card) === 'Done')) {
    const task = /#(\d+)/.exec(card.text)![1];
    const isPassOf = (sha: string) =>
      messages.some(({ text }) => text.startsWith(`Report on task #${task}. The verifier passed ${sha.slice(0, 7)}`));
    const pull = pulls.find(({ head }) => head.startsWith(`adjutant/task-${task}-`));
    if (contentOf(card).includes('as an override')) continue;
    if (!pull) yield `Done with no pull request: task #${task}`;
    else if (!isPassOf(pull.sha)) yield `Done on an unverified head: task #${task} at ${pull.sha}`;
  }
}

/** Each broken promise, in words. */
export const violationsIn = (evidence: Evidence): string[] =>
  [answeredOnce, oneTaskEach, nothingPostedTwice, nothingUnapproved, doneMeansVerified].flatMap((rule) => [
    ...rule(evidence),
  ]);
