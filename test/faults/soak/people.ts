import { setTimeout as sleep } from 'node:timers/promises';
import { FOOTER_REQUEST } from '../../support/job.js';
import { buttonLabels, contentOf, type PlaygroundClient, type ShownMessage } from '../../support/playground.js';
import { diceFor, type Dice } from './dice.js';
import {
  FAILURE,
  isAnswerTo,
  isAtRest,
  repliesIn,
  stageOf,
  taskCardsIn,
  type Acts,
  type Evidence,
} from './evidence.js';

const CHANNELS = ['dm-ada', 'dm-ben', 'shop'];
const LOOK_MS = 700;
/** After this a person gives up and goes on, and the checker says what was missing. */
const PATIENCE_MS = 300_000;
/** A press that Slack could not deliver is lost, so a card that still waits is pressed again. */
const PRESS_AGAIN_MS = 10_000;

/** Ben chats with his bot. Ada asks for tasks and answers their cards. They know only what Slack and GitHub show. */
export class People {
  readonly acts: Acts = { pings: [], requests: [], mentions: [], approved: [] };
  messages: ShownMessage[] = [];
  private readonly writes = new Set<string>();
  private readonly cards = new Map<string, { button: string; pressedAt: number }>();
  private readonly pullsSeen = new Set<number>();
  private pingsBegun = 0;

  constructor(
    private readonly playground: PlaygroundClient,
    private readonly seed: string,
  ) {}

  get tasksDone() {
    return taskCardsIn(this.messages).filter((card) => stageOf(card) === 'Done').length;
  }

  /** Keeps `messages` current, answers cards, and now and then pushes to a new pull request. */
  async watch(over: AbortSignal) {
    const dice = diceFor(this.seed, 'watcher');
    for (; !over.aborted; await sleep(LOOK_MS)) {
      this.messages = (await Promise.all(CHANNELS.map(this.playground.messages))).flat();
      for (const card of this.messages) if (buttonLabels(card).includes('Approve')) this.answer(card, dice);
      await this.readLog();
      for (const { number, head } of (await this.playground.repo()).pulls) {
        if (this.pullsSeen.has(number)) continue;
        this.pullsSeen.add(number);
        if (dice.chance(0.25)) await this.playground.github.commit('ben', head, 'NOTES.md', 'A push from elsewhere.\n');
      }
    }
  }

  async chat(name: string, turns: number) {
    const dice = diceFor(this.seed, name);
    const channel = 'dm-ben';
    for (let thread: string | undefined; this.pingsBegun < turns;) {
      const words = `ping-${++this.pingsBegun}.`;
      if (dice.chance(0.3)) thread = undefined;
      const { ts } = await this.playground.say('ben', channel, words, thread);
      this.acts.pings.push({ channel, thread: (thread ??= ts), ts, words });
      const ends = (reply: ShownMessage) =>
        reply.ts > ts && !reply.streaming && (isAnswerTo(words, reply) || FAILURE.test(reply.text));
      await this.waitUntil(() => repliesIn(this.messages, channel, thread!).some(ends));
    }
  }

  async askBot() {
    const request = await this.playground.say('ada', 'dm-ada', FOOTER_REQUEST);
    this.acts.requests.push(request);
    await this.waitUntil(() => {
      const replies = repliesIn(this.messages, request.channel, request.ts);
      const [card] = taskCardsIn(replies);
      return card ? isAtRest(card) : replies.some(({ text }) => FAILURE.test(text));
    });
  }

  /** GitHub delivers each mention twice. */
  async mentionOnGitHub() {
    const { number } = await this.playground.github.openIssue('ada', 'The page has no footer');
    const { id } = await this.playground.github.comment('ada', number, '@adjutant add a footer');
    const count = this.acts.mentions.push(number);
    await this.playground.post('/github/redeliveries', { comment: id });
    await this.waitUntil(() => {
      const card = taskCardsIn(this.messages.filter(({ channel }) => channel === 'shop'))[count - 1];
      return card && isAtRest(card);
    });
  }

  async evidence(): Promise<Evidence> {
    const { pulls, issues } = await this.playground.repo();
    return {
      ...this.acts,
      messages: (await Promise.all(CHANNELS.map(this.playground.messages))).flat(),
      pushes: (await this.readLog()).pushes,
      writes: [...this.writes],
      pulls: await Promise.all(pulls.map(({ number }) => this.playground.github.pull(number))),
      issues: issues as Evidence['issues'],
    };
  }

  /** The first card is always declined, so that even a short run has one. Every press is a double click. */
  private answer(card: ShownMessage, dice: Dice) {
    const key = `${card.channel} ${card.ts}`;
    const declines = () => !this.cards.size || dice.chance(0.08);
    const { button, pressedAt } = this.cards.get(key) ?? { button: declines() ? 'Decline' : 'Approve', pressedAt: 0 };
    if (Date.now() - pressedAt < PRESS_AGAIN_MS) return;
    this.cards.set(key, { button, pressedAt: Date.now() });
    if (button === 'Approve') this.acts.approved.push(contentOf(card));
    void Promise.allSettled([this.playground.click('ada', card, button), this.playground.click('ada', card, button)]);
  }

  /** GitHub's log keeps only the latest writes. */
  private async readLog() {
    const log = await this.playground.get<{ pushes: Evidence['pushes']; writes: { method: string; path: string }[] }>(
      '/github/log',
    );
    for (const { method, path } of log.writes) this.writes.add(`${method} ${path}`);
    return log;
  }

  private async waitUntil(holds: () => unknown) {
    for (const deadline = Date.now() + PATIENCE_MS; !holds() && Date.now() < deadline;) await sleep(100);
  }
}
