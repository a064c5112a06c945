import { Injectable } from '@nestjs/common';
import {
  FindConversation,
  FindJobTerms,
  FindPlaceInQueue,
  FindProject,
  FindTask,
  FindTaskUsage,
  idFrom,
  waitOf,
} from '#contracts';
import type { Destination, TaskStatus, TaskView, Turn } from '#contracts';
import { Context, SetupSteps } from '#eventing';
import { KeyedQueue } from '#platform';
import { movedTaskCard, taskCard, taskNews } from '../cards/task.js';
import { Outbox, type Posted } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';

export const taskCardId = ({ id, moves = 0 }: Pick<TaskView, 'id' | 'moves'>): string => idFrom('task-card', id, moves);

const threadOf = ({ to, ts }: Posted, person: string): Destination => ({
  channel: to.channel,
  threadTs: to.threadTs ?? ts,
  person,
});

/** Keeps each task's one card up to date, and knows the thread that belongs to it. */
@Injectable()
export class TaskCards {
  private readonly tasks = new KeyedQueue();

  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
    private readonly slack: Slack,
  ) {}

  async update(taskId: string): Promise<void> {
    await this.show(taskId);
  }

  /** An edit notifies nobody, so a question or an outcome also gets a line of its own. */
  async announce(taskId: string, status: TaskStatus, eventId: string): Promise<void> {
    const { task, card } = await this.show(taskId);
    const news = task.status === status && taskNews(task);
    if (news) await this.outbox.postOnce(idFrom('task-news', eventId), threadOf(card, task.requester), [news]);
  }

  /** Where a turn's words go. If that is with a task, its card is posted first. */
  async audienceOf({ audience, requester }: Turn): Promise<Destination> {
    if (audience.kind === 'thread') return { channel: audience.channel, threadTs: audience.ts, person: requester };
    const task = await this.load(audience.taskId);
    const card = (await this.outbox.find(taskCardId(task))) ?? (await this.show(task.id)).card;
    return threadOf(card, requester);
  }

  /** Where a turn's cards go. A task's thread may be in a DM, which a member who helps with it cannot see. */
  async approverOf(turn: Turn): Promise<Destination> {
    const to = await this.audienceOf(turn);
    if (turn.audience.kind === 'thread') return to;
    const { requester, projectId } = await this.load(turn.audience.taskId);
    if (requester === turn.requester) return to;
    const project = await this.context.send(new FindProject({ id: projectId }));
    return to.channel === project?.channel ? to : this.outbox.directTo(turn.requester);
  }

  private show(taskId: string): Promise<{ task: TaskView; card: Posted }> {
    return this.tasks.run(taskId, async () => {
      const task = await this.load(taskId);
      await this.retireEarlierCards(task);
      const project = await this.context.send(new FindProject({ id: task.projectId }));
      const id = taskCardId(task);
      const to = (await this.outbox.find(id))?.to ?? (await this.destinationOf(task, project?.channel));
      const jobs = await this.context.send(new FindJobTerms({ taskId }));
      const job = task.jobs.at(-1);
      const turnId = job?.runIds.at(-1);
      const content = taskCard(task, {
        wait: await waitOf(task, this.context.send),
        usage: await this.context.send(new FindTaskUsage({ taskId })),
        ahead: turnId ? await this.context.send(new FindPlaceInQueue({ turnId })) : undefined,
        jobs,
        steps: job?.status === 'working' ? await this.context.get(SetupSteps).ofJob(task.projectId, job) : [],
        project: project?.name ?? task.deletedProject ?? task.repo,
        mention: await this.mentionNeeded(task),
      });
      return { task, card: await this.outbox.show(id, to, content) };
    });
  }

  private async load(id: string): Promise<TaskView> {
    const task = await this.context.send(new FindTask({ id }));
    if (!task) throw new Error(`There is no task ${id}`);
    return task;
  }

  /** A task that changes hands leaves its card behind, where someone who may see no more of it can read it. */
  private async retireEarlierCards({ id: taskId, number, moves = 0 }: TaskView): Promise<void> {
    for (let earlier = 0; earlier < moves; earlier++) {
      const id = taskCardId({ id: taskId, moves: earlier });
      const posted = await this.outbox.find(id);
      if (posted) await this.outbox.show(id, posted.to, [movedTaskCard(number)]);
    }
  }

  private async destinationOf({ thread, requester: person }: TaskView, channel?: string): Promise<Destination> {
    if (thread) return { channel: thread.channel, threadTs: thread.ts, person };
    return channel ? { channel, person } : this.outbox.directTo(person);
  }

  /** Only a conversation's owner is heard without mentioning the app. */
  private async mentionNeeded({ status, thread, requester }: TaskView): Promise<string | undefined> {
    if (status !== 'needs_input') return undefined;
    const conversation = thread && (await this.context.send(new FindConversation(thread)));
    return conversation?.owner === requester ? undefined : (await this.slack.identity()).user_id;
  }
}
