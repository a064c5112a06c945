import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { FindRunningTurn, FindTask, idFrom, isJob, isQuiet, laneOf, Thread, threadOfTask, type Turn } from '#contracts';
import { Buckets, Context, Locks, reactor, timer, type Bucket } from '#eventing';
import { authorOf } from '../outbox/author.js';
import { Slack } from '../slack/slack.js';
import { voiceOf } from './speaker.js';

/** Slack gives up on a status long before this. */
const KEEP_MS = 2 * 86_400_000;

const Busy = z.object({ thread: Thread, turns: z.array(z.object({ id: z.string(), laneId: z.string() })) });
type Busy = z.infer<typeof Busy>;

const keyOf = ({ channel, ts }: Thread): string => idFrom(channel, ts);

/** Slack's `processing` outlives a reply, so each thread that is given it is written down until it is taken back. */
@Injectable()
export class AgentStatus {
  private readonly busy: Bucket<Busy>;

  constructor(
    private readonly slack: Slack,
    private readonly context: Context,
    buckets: Buckets,
  ) {
    this.busy = buckets.open('busy-threads', Busy, { ttlMs: KEEP_MS });
  }

  async begin(turn: Turn): Promise<void> {
    const thread = await this.threadOf(turn);
    if (!thread) return;
    await this.context.get(Locks).inTurn(`status ${keyOf(thread)}`, async () => {
      const others = (await this.busy.get(keyOf(thread)))?.turns.filter(({ id }) => id !== turn.id) ?? [];
      await this.busy.put(keyOf(thread), { thread, turns: [...others, { id: turn.id, laneId: laneOf(turn) }] });
      await this.set(thread, 'processing', authorOf(await voiceOf(turn.agent, this.context)));
    });
  }

  async end(turn: Turn): Promise<void> {
    const thread = await this.threadOf(turn);
    if (thread) await this.settle(thread);
  }

  /** For the threads that no ending has settled: a task may have moved, or the app's copy of the data be older. */
  async settleAll(): Promise<void> {
    for (const { thread } of await this.busy.values()) await this.settle(thread);
  }

  /** A bot and a coordinator can be at work in one thread, and a waiting turn can end while another runs. */
  private settle(thread: Thread): Promise<void> {
    return this.context.get(Locks).inTurn(`status ${keyOf(thread)}`, async () => {
      const busy = await this.busy.get(keyOf(thread));
      for (const { id, laneId } of busy?.turns ?? []) {
        if ((await this.context.send(new FindRunningTurn({ laneId })))?.turn.id === id) return;
      }
      await this.set(thread, 'active');
      if (busy) await this.busy.delete(keyOf(thread));
    });
  }

  private async set({ channel, ts }: Thread, status: 'processing' | 'active', author = {}): Promise<void> {
    const session = { channel_id: channel, thread_ts: ts, status, ...author };
    await this.slack.ifAllowed(({ agents }) => agents.sessions.setStatus(session));
  }

  private async threadOf(turn: Turn): Promise<Thread | undefined> {
    const { agent, audience } = turn;
    if (isJob(agent) || isQuiet(turn)) return undefined;
    if (audience.kind === 'thread') return { channel: audience.channel, ts: audience.ts };
    const task = await this.context.send(new FindTask({ id: audience.taskId }));
    return task && threadOfTask(task);
  }
}

/** Apart from the reply, so that neither can hold the other up. */
export const showAgentStatus = reactor('show-agent-status', {
  'lane.turn-started': ({ data: { turn } }, { get }) => get(AgentStatus).begin(turn),
  'lane.turn-ended': ({ data: { turn } }, { get }) => get(AgentStatus).end(turn),
});

/** Its first look is at start-up. */
export const settleAgentStatuses = timer('settle-agent-statuses', 60_000, (_now, { get }) =>
  get(AgentStatus).settleAll(),
);
