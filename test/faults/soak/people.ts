import { setTimeout as sleep } from 'node:timers/promises';
import { FOOTER_REQUEST } from '../../support/job.js';
import { buttonLabels, contentOf, type PlaygroundClient, type ShownMessage } from '../../support/playground.js';
import { diceFor, type Dice } from './dice.js';
import { isAnswerTo, isAtRest, isFailureOf, repliesIn, saysItFailed, stageOf, taskCardsIn } from './evidence.js';
import type { Acts, Evidence } from './evidence.js';
import { isWhole } from './model.js';

const CHANNELS = ['dm-ada', 'dm-ben', 'shop'];
const LOOK_MS = 700;
/** After this a person gives up and goes on, and the checker says what was missing. */
const PATIENCE_MS = 300_000;
/** A press that Slack could not deliver is lost, so a card that still waits is pressed again. */
const PRESS_AGAIN_MS = 10_000;

/** Ben chats with his bot. Ada asks for tasks and answers their cards. They know only what Slack and GitHub show. */
export class People {
  readonly acts: Acts = { pings: [], requests: [], mentions: [], approved: [], commits: [] };
  messages: ShownMessage[] = [];
  /** While this is set they decline some cards, and push to some pull requests. */
  areAwkward = true;
  private readonly writes = new Set<string>();
  private readonly cards = new Map<string, { button: string; pressedAt: number }>();
  private readonly meddlings = new Map<number, Promise<void>>();
  private pingsBegun = 0;

  /** Once `over`, they wait for nothing more. */
  constructor(
    private readonly playground: PlaygroundClient,
    private readonly seed: string,
    private readonly over: AbortSignal,
  ) {}

  get tasksDone() {
    return taskCardsIn(this.messages).filter((card) => stageOf(card) === 'Done').length;
  }

  /** Keeps `messages` current, and answers cards. */
  async watch() {
    const dice = diceFor(this.seed, 'watcher');
    for (; !this.over.aborted; await sleep(LOOK_MS)) {
      this.messages = await this.readMessages();
      for (const card of this.messages) if (buttonLabels(card).includes('Approve')) await this.answer(card, dice);
      await this.readLog();
    }
  }

  /** May push to the task's branch, once. A verifier waits for this, so no push comes after a task is done. */
  meddleWith(task: number) {
    const push = async () => {
      if (!this.areAwkward || !diceFor(this.seed, `task ${task}`).chance(0.25)) return;
      const { head } = (await this.playground.repo()).pulls.find(({ head }) => head.includes(`/task-${task}-`))!;
      const { sha } = await this.playground.github.commit('ben', head, 'NOTES.md', 'A push from elsewhere.\n');
      this.acts.commits.push(sha);
    };
    if (!this.meddlings.has(task)) this.meddlings.set(task, push());
    return this.meddlings.get(task);
  }

  /** `goesOn` is told how many messages all the chats have sent. */
  async chat(name: string, goesOn: (sent: number) => boolean) {
    const dice = diceFor(this.seed, name);
    for (let thread: string | undefined; goesOn(this.pingsBegun);) {
      ({ thread } = await this.ping(dice.chance(0.3) ? undefined : thread));
    }
  }

  /** Waits until its turn has ended, since a message sent sooner would join that turn. */
  async ping(inThread?: string) {
    const [channel, words] = ['dm-ben', `ping-${++this.pingsBegun}.`];
    const { ts } = await this.playground.say('ben', channel, words, inThread);
    const ping = { channel, thread: inThread ?? ts, ts, words };
    this.acts.pings.push(ping);
    const replies = () => repliesIn(this.messages, channel, ping.thread);
    const isAnswered = () => replies().some((reply) => isAnswerTo(words, reply) && isWhole(reply.text));
    await this.waitUntil(() => isAnswered() || replies().some((reply) => isFailureOf(ping, reply)));
    return { thread: ping.thread, isAnswered: isAnswered() };
  }

  /** Gives the stage at which its task came to rest, if it has one. */
  async askBot() {
    const request = await this.playground.say('ada', 'dm-ada', FOOTER_REQUEST);
    this.acts.requests.push(request);
    const replies = () => repliesIn(this.messages, request.channel, request.ts);
    const card = () => taskCardsIn(replies())[0];
    await this.waitUntil(() => (card() ? isAtRest(card()) : replies().some(saysItFailed)));
    return card() && stageOf(card());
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
      messages: await this.readMessages(),
      pushes: (await this.readLog()).pushes,
      writes: [...this.writes],
      pulls: await Promise.all(pulls.map(({ number }) => this.playground.github.pull(number))),
      issues: issues as Evidence['issues'],
    };
  }

  /** The first card is always declined, so that even a short run has one. Every press is a double click. */
  private async answer(card: ShownMessage, dice: Dice) {
    const key = `${card.channel} ${card.ts}`;
    const declines = () => this.areAwkward && (!this.cards.size || dice.chance(0.08));
    const { button, pressedAt } = this.cards.get(key) ?? { button: declines() ? 'Decline' : 'Approve', pressedAt: 0 };
    if (Date.now() - pressedAt < PRESS_AGAIN_MS) return;
    if (button === 'Approve' && !pressedAt) {
      const { branches, pulls } = await this.playground.repo();
      this.acts.approved.push({ shown: contentOf(card), branches, pulls: pulls.map(({ number }) => number) });
    }
    this.cards.set(key, { button, pressedAt: Date.now() });
    void Promise.allSettled([this.playground.click('ada', card, button), this.playground.click('ada', card, button)]);
  }

  private async readMessages() {
    return (await Promise.all(CHANNELS.map(this.playground.messages))).flat();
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
    const deadline = Date.now() + PATIENCE_MS;
    while (!holds() && Date.now() < deadline) await sleep(100, undefined, { signal: this.over });
  }
}
