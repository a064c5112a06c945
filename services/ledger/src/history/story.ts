import { TaskEvent, type Actor, type EventType, type Task } from '#contracts';
import type { Recorded } from '#eventing';
import { evolveTask } from '../task/evolve-task.js';

const TASK_TYPES = new Set<string>(TaskEvent.options.map(({ shape }) => shape.type.value));

export const isTaskEvent = (event: Recorded): event is Recorded<TaskEvent['type']> => TASK_TYPES.has(event.type);

export const ofType = <T extends EventType>(events: Recorded[], type: T): Recorded<T>[] =>
  events.filter((event) => event.type === type) as Recorded<T>[];

export const taskAfter = (events: Recorded[]): Task | undefined =>
  events.filter(isTaskEvent).reduce<Task | undefined>(evolveTask, undefined);

/** The id of the event that a reactor was handling, if one sent the command. */
export const reactedTo = ({ causationId }: Recorded): string | undefined => /:(event-\d+-\d+)$/.exec(causationId)?.[1];

/** The events about one task or branch, in the log's order, and those about the people in them. */
export class Story {
  private readonly requests: Map<string, Recorded<'approval.requested'>>;
  private readonly names: Map<string, string>;
  private readonly signIns: Recorded<'person.signed-in'>[];

  constructor(
    readonly events: Recorded[],
    private readonly people: Recorded[],
  ) {
    this.requests = new Map(ofType(events, 'approval.requested').map((event) => [event.streamId, event]));
    this.names = new Map(ofType(people, 'person.registered').map(({ streamId, data }) => [streamId, data.name]));
    this.signIns = ofType(people, 'person.signed-in');
  }

  only(keep: (event: Recorded) => boolean): Story {
    return new Story(this.events.filter(keep), this.people);
  }

  card(id: string): Recorded<'approval.requested'>['data'] | undefined {
    return this.requests.get(id)?.data;
  }

  /** The account that they had at that point, so that a later sign-in as someone else rewrites nothing. */
  login(personId: string, { sequence }: Pick<Recorded, 'sequence'>): string | undefined {
    return this.signIns.findLast((event) => event.streamId === personId && event.sequence <= sequence)?.data.github
      .login;
  }

  knows(personId: string): boolean {
    return this.names.has(personId);
  }

  person(id: string, at: Pick<Recorded, 'sequence'>): Actor {
    const login = this.login(id, at);
    return { kind: 'person', id, name: this.names.get(id) ?? login ?? 'A member', login };
  }
}
