import { Injectable } from '@nestjs/common';
import {
  attachmentsIn,
  FindJobQueue,
  FindJobTerms,
  FindPerson,
  FindPlaceInQueue,
  FindProject,
  FindTask,
  FindTaskUsage,
  idFrom,
  RecordCardThread,
  threadOfTask,
  waitOf,
} from '#contracts';
import type { Destination, TaskStatus, TaskView, Turn } from '#contracts';
import { Context, Locks, SetupSteps } from '#eventing';
import { movedTaskCard, taskCard, taskNews } from '../cards/task.js';
import { ownThreadNote, reassignedNews } from '../cards/task-notes.js';
import { PLACES_SHOWN } from '../cards/task-queue.js';
import { linkToMessage } from '../home/link.js';
import { Outbox, type Posted } from '../outbox/outbox.js';

export const taskCardId = ({ id, moves = 0 }: Pick<TaskView, 'id' | 'moves'>): string => idFrom('task-card', id, moves);

const threadOf = ({ to, ts }: Posted, person: string): Destination => ({
  channel: to.channel,
  threadTs: to.threadTs ?? ts,
  person,
});

/** Keeps each task's one card up to date, and knows the thread that belongs to it. */
@Injectable()
export class TaskCards {
  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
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

  /** A task that already asked something keeps its question, so no change of status would call its new requester. */
  async announceNewRequester(taskId: string, eventId: string): Promise<void> {
    const { task, card } = await this.show(taskId);
    await this.outbox.postOnce(idFrom('task-news', eventId), threadOf(card, task.requester), [reassignedNews(task)]);
  }

  /** `newcomer` has just asked for a place, and may be far back. */
  async showQueue(projectId: string, newcomer?: string): Promise<void> {
    const { waiting } = await this.context.send(new FindJobQueue({ projectId }));
    for (const taskId of waiting.filter((id, ahead) => ahead <= PLACES_SHOWN || id === newcomer))
      await this.show(taskId);
  }

  /** Where a turn's words go. If that is with a task, its card is posted first. */
  async audienceOf({ audience, requester }: Pick<Turn, 'audience' | 'requester'>): Promise<Destination> {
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
    return this.context.get(Locks).inTurn(`task card ${taskId}`, async () => {
      const task = await this.load(taskId);
      await this.retireEarlierCards(task);
      const project = await this.context.send(new FindProject({ id: task.projectId }));
      const id = taskCardId(task);
      const to = (await this.outbox.find(id))?.to ?? (await this.destinationOf(task, project?.channel));
      const jobs = await this.context.send(new FindJobTerms({ taskId }));
      const job = task.jobs.at(-1);
      const turnId = job?.runIds.at(-1);
      const surroundings = {
        wait: await waitOf(task, this.context.send),
        usage: await this.context.send(new FindTaskUsage({ taskId })),
        ahead: turnId ? await this.context.send(new FindPlaceInQueue({ turnId })) : undefined,
        jobs,
        holder: (await this.context.send(new FindPerson({ id: task.requester })))?.name,
        queue: job?.status === 'queued' ? await this.context.send(new FindJobQueue(task)) : undefined,
        files: (await attachmentsIn(task.files ?? [], this.context.texts)).flatMap(({ name, blob }) =>
          blob ? [name] : [],
        ),
        steps: job?.status === 'working' ? await this.context.get(SetupSteps).ofJob(task.projectId, job) : [],
        project: project?.name ?? task.deletedProject ?? task.repo,
      };
      const card = await this.outbox.show(id, to, taskCard(task, surroundings));
      await this.noteThread(task, card);
      return { task, card };
    });
  }

  private async noteThread(task: TaskView, { to, ts }: Posted): Promise<void> {
    const { id, moves = 0, apart, thread: asked, requester: person } = task;
    const thread = { channel: to.channel, ts: to.threadTs ?? ts };
    if (threadOfTask(task)?.ts !== thread.ts) {
      await this.context.send(new RecordCardThread(id, { thread, moves }, `card-thread-${moves}`));
    }
    const noteId = idFrom('own-thread', id);
    if (!apart || !asked || (await this.outbox.find(noteId))) return;
    const note = ownThreadNote(task, await linkToMessage(thread, this.context));
    await this.outbox.postOnce(noteId, { channel: asked.channel, threadTs: asked.ts, person }, [note]);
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

  private async destinationOf({ thread, apart, requester: person }: TaskView, channel?: string): Promise<Destination> {
    if (thread) return { channel: thread.channel, threadTs: apart ? undefined : thread.ts, person };
    return channel ? { channel, person } : this.outbox.directTo(person);
  }
}
