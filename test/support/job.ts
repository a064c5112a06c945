import type { Instance } from './instance.js';
import { buttonLabels, contentOf, PlaygroundClient, type ShownMessage } from './playground.js';

export const FOOTER_REQUEST = 'Hand the shop project this: add a footer';

export const exportOf = async (instance: Instance) => JSON.parse(await instance.cli('export', '--json'));

/** One Slack thread, as its person sees it. */
export class ThreadView {
  readonly playground: PlaygroundClient;
  private readonly seenCards = new Set<string>();

  constructor(
    instance: Instance,
    readonly channel: string,
    readonly ts: string,
    readonly user = 'ada',
  ) {
    this.playground = new PlaygroundClient(instance.playgroundUrl);
  }

  static async start(instance: Instance, text: string, channel = 'dm-ada', user = 'ada') {
    const { ts } = await new PlaygroundClient(instance.playgroundUrl).say(user, channel, text);
    return new ThreadView(instance, channel, ts, user);
  }

  say = (text: string, user = this.user) => this.playground.say(user, this.channel, text, this.ts);

  replies = async () =>
    (await this.playground.messages(this.channel)).filter(({ thread_ts, bot_id }) => bot_id && thread_ts === this.ts);

  waitFor = (matches: (message: ShownMessage) => unknown) =>
    this.playground.waitFor(`a reply matching ${matches}`, this.replies, (replies) => replies.find(matches));

  /** A finished reply, or a card, that holds these words. */
  waitForText = (words: string) =>
    this.playground.waitFor(`a reply with "${words}"`, this.replies, (replies) =>
      replies.find((message) => !message.streaming && contentOf(message).includes(words)),
    );

  /** The next card that waits for an answer. */
  async nextCard() {
    const card = await this.waitFor(
      (message) => buttonLabels(message).includes('Approve') && !this.seenCards.has(message.ts),
    );
    this.seenCards.add(card.ts);
    return card;
  }

  async answerNextCard(button = 'Approve') {
    const card = await this.nextCard();
    await this.playground.click(this.user, card, button);
    return card;
  }

  /** The task's card, once it shows this stage. */
  waitForStage = (stage: string) =>
    this.playground.waitFor(`the task's card to say ${stage}`, this.replies, (replies) =>
      replies.find((message) => isTaskCard(message) && message.text.includes(stage)),
    );
}

export const isTaskCard = (message: ShownMessage) => contentOf(message).includes('Acceptance: ');

export const branchOn = (card: ShownMessage) => /adjutant\/task-\d+-[0-9a-f]{6}/.exec(contentOf(card))![0];
