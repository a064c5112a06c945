import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Script } from '../../services/playground/src/copilot/index.js';
import { playgroundEnvironment, startPlayground } from '../../services/playground/src/index.js';
import { buttonsOf } from '../../services/playground/src/slack/block-kit/buttons.js';
import type { Overview } from '../../services/playground/src/slack/control/chat.js';
import type { Answers } from '../../services/playground/src/slack/control/form.js';
import type { ShownViews, Submitted } from '../../services/playground/src/slack/control/views.js';
import type { FaultRequest } from '../../services/playground/src/slack/faults.js';
import type { ShownMessage } from '../../services/playground/src/slack/message.js';
import type { Delivery } from '../../services/playground/src/slack/messages.js';
import type { Call } from '../../services/playground/src/slack/workspace.js';
import { PROGRESS } from '../../slack-app/src/cards/waiting.js';
import { GitHubClient } from './github-client.js';

export type { Call, ShownMessage };

export interface Repo {
  branches: Record<string, string>;
  pulls: { number: number; draft: boolean; head: string; sha: string; title: string; body: string }[];
  issues: { number: number; comments: { user: string; body: string }[] }[];
}

type Address = { channel: string; ts: string };

/** Under jest's own deadline, so that a wait that fails can say what it saw. */
const WAIT_MS = 100_000;

/** In place of Slack's three, which would make every test of a button or form a test of the machine's speed. */
export const ACK_SECONDS = 30;

export const buttonLabels = (message: Pick<ShownMessage, 'blocks'>) =>
  buttonsOf(message.blocks).map(({ text }) => text.text);

/** A message's text and blocks as one string, for `toContain`. */
export const contentOf = ({ text, blocks = [] }: ShownMessage) => `${text} ${JSON.stringify(blocks)}`;

function unlessLate(error: Error) {
  if (!/did not (acknowledge|answer) this within/.test(error.message)) throw error;
}

/** Drives a running playground through its control routes. A refused request throws, with its status and reason. */
export class PlaygroundClient {
  constructor(
    readonly url: string,
    private readonly waitMs = WAIT_MS,
  ) {}

  get = <T>(path: string) => this.#request<T>(path);
  post = <T = { ok: true }>(path: string, body: object = {}) =>
    this.#request<T>(path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  say = (user: string, channel: string, text: string, thread_ts?: string) =>
    this.post<Address>('/slack/messages', { user, channel, text, thread_ts });
  edit = (user: string, { channel, ts }: Address, text: string) =>
    this.post('/slack/edits', { user, channel, ts, text });
  /** A busy machine can make the ack late. The click still counts, so a test waits for what it does. */
  click = (user: string, { channel, ts }: Address, button: string) =>
    this.post('/slack/clicks', { user, channel, ts, button }).catch(unlessLate);
  /** Resolves to the modal that this press opened. A trigger expires in three seconds, and then a person presses again. */
  async openModal(user: string, message: Address, button: string) {
    const opens = () => this.calls('views.open');
    for (;;) {
      const before = (await opens()).length;
      await this.click(user, message, button);
      const { ok, error } = await this.waitFor(`the modal of "${button}"`, opens, (calls) => calls[before]);
      if (ok) return this.waitForView(user, 'modal');
      if (error !== 'expired_trigger_id') throw new Error(`Slack refused the modal of "${button}": ${error}`);
    }
  }
  pressStop = (user: string, channel: string, thread_ts: string) =>
    this.post('/slack/stops', { user, channel, thread_ts });
  messages = async (channel: string) =>
    (await this.get<{ messages: ShownMessage[] }>(`/slack/messages?channel=${channel}`)).messages;
  overview = () => this.get<Overview>('/slack');

  views = (user: string) => this.get<ShownViews>(`/slack/views?user=${user}`);
  openHome = (user: string) => this.post('/slack/home/open', { user });
  /** Resolves to that tab, drawn afresh. */
  async openHomeTab(
    user: string,
    label: 'Needs you' | 'Bots' | 'Projects' | 'Plans' | 'Tools' | 'Health' | 'Settings',
  ) {
    const drawnAfter = async (act: () => Promise<unknown>, tab: string) => {
      const before = (await this.views(user)).home?.hash;
      await act();
      const read = async () => (await this.views(user)).home;
      return this.waitFor(
        `${user}'s ${tab} tab`,
        read,
        (home) => home?.hash !== before && home?.callback_id === tab && home,
      );
    };
    const open = () => drawnAfter(() => this.openHome(user), 'needs');
    // This drawing may have begun before the call. They take turns, so the next one has not.
    await open();
    return label === 'Needs you'
      ? open()
      : drawnAfter(() => this.clickInView(user, 'home', label), label.toLowerCase());
  }
  clickInView = (user: string, view: keyof ShownViews, button: string) =>
    this.post(`/slack/${view}/clicks`, { user, button });
  submitModal = (user: string, values: Answers) => this.post<Submitted>('/slack/modal/submit', { user, values });
  /** For a test that waits for what the form does, which a late ack does not undo. */
  sendModal = (user: string, values: Answers) => this.submitModal(user, values).catch(unlessLate);
  closeModal = (user: string) => this.post('/slack/modal/close', { user });

  calls = async (method = '') => (await this.get<{ calls: Call[] }>(`/slack/calls?method=${method}`)).calls;
  fault = (fault: FaultRequest) => this.post('/slack/faults', fault);
  clearFaults = () => this.post('/slack/faults/clear');
  nextDelivery = (delivery: Delivery) => this.post('/slack/next-delivery', delivery);
  dropSockets = () => this.post('/slack/sockets/drop');
  silenceSockets = () => this.post('/slack/sockets/silence');
  refreshSockets = () => this.post('/slack/sockets/refresh');
  endStreams = () => this.post('/slack/streams/end');

  github = new GitHubClient(this);
  repo = (repo = 'acme/shop') => this.get<Repo>(`/github/repos/${repo}`);
  comment = (user: string, issue: number, body: string, repo = 'acme/shop') =>
    this.post<{ id: number }>('/github/comments', { user, repo, issue, body });

  waitForMessage = (channel: string, matches: (message: ShownMessage) => unknown) =>
    this.waitFor(
      `a message in ${channel} matching ${matches}`,
      () => this.messages(channel),
      (messages) => messages.find(matches),
    );

  /** The first message that has a button with this label, and matches. */
  waitForButton = (channel: string, label: string, matches: (message: ShownMessage) => unknown = () => true) =>
    this.waitFor(
      `a message in ${channel} with the button "${label}"`,
      () => this.messages(channel),
      (messages) => messages.find((message) => buttonLabels(message).includes(label) && matches(message)),
    );

  waitForCall = (method: string, matches: (call: Call) => unknown = () => true) =>
    this.waitFor(
      `a call of ${method} matching ${matches}`,
      () => this.calls(method),
      (calls) => calls.find(matches),
    );

  /** Waits past "One moment", which any press may show on a busy machine. */
  waitForView = (user: string, type: keyof ShownViews) =>
    this.waitFor(
      `${user}'s ${type} view`,
      () => this.views(user),
      (views) => (views[type]?.callback_id === PROGRESS ? undefined : views[type]),
    );

  waitForOverview = (matches: (overview: Overview) => unknown) =>
    this.waitFor(`Slack to match ${matches}`, this.overview, (overview) => (matches(overview) ? overview : undefined));

  waitForApp = () => this.waitForOverview(({ connections }) => connections > 0);

  /** Until the app has acked every event so far. */
  waitForAcks = () => this.waitForOverview(({ unacked }) => unacked === 0);

  waitForRepo = <T>(pick: (repo: Repo) => T, repo = 'acme/shop') =>
    this.waitFor(`${repo} to match ${pick}`, () => this.repo(repo), pick);

  /** Reads again at each change in the playground, until `pick` gives something truthy. */
  async waitFor<Seen, T>(what: string, read: () => Promise<Seen>, pick: (seen: Seen) => T) {
    const done = new AbortController();
    const deadline = setTimeout(() => done.abort(), this.waitMs);
    let seen: Seen | undefined;
    try {
      const feed = await fetch(`${this.url}/control/changes`, { signal: done.signal });
      const changes = feed.body!.getReader();
      while (!(await changes.read()).done) {
        const found = pick((seen = await read()));
        if (found) return found as Exclude<NonNullable<T>, false>;
      }
      throw new Error('the playground stopped');
    } catch (error) {
      const reason = done.signal.aborted ? 'timed out' : String(error);
      const lines = [seen].flat().map((item) => JSON.stringify(item));
      const refused = (await this.calls().catch(() => [])).filter(({ ok }) => !ok).slice(-5);
      lines.push(...refused.map(({ method, error, details }) => `Slack refused ${method}: ${error} ${details}`));
      throw new Error(`Waiting for ${what}: ${reason}. Last seen:\n${lines.join('\n')}`, { cause: error });
    } finally {
      clearTimeout(deadline);
      done.abort();
    }
  }

  async #request<T>(path: string, init?: RequestInit) {
    const response = await fetch(`${this.url}/control${path}`, init);
    const body = await response.text();
    if (!response.ok) throw new Error(`${response.status} from ${path}: ${body}`);
    return JSON.parse(body) as T;
  }
}

/** A playground in this process, on a free port, with a home that `close` removes. */
export async function startTestPlayground({
  ackSeconds = ACK_SECONDS,
  ...options
}: { webhookUrl?: string; script?: Script; testsOnly?: boolean; ackSeconds?: number } = {}) {
  const home = await mkdtemp(join(tmpdir(), 'adjutant-playground-'));
  const playground = await startPlayground({ home, port: 0, ackSeconds, ...options });
  const environment = playgroundEnvironment({ home, port: Number(new URL(playground.url).port) });
  return {
    home,
    url: playground.url,
    client: new PlaygroundClient(playground.url),
    environment: { ...environment, slack: { ...environment.slack, ADJUTANT_SLACK_ACK_SECONDS: String(ackSeconds) } },
    async close() {
      await playground.close();
      await rm(home, { recursive: true, force: true });
    },
  };
}

export type TestPlayground = Awaited<ReturnType<typeof startTestPlayground>>;
