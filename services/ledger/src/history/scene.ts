import type { Actor, Agent, AnyEvent, EventType, Task } from '#contracts';
import type { Recorded } from '#eventing';
import { clip } from '#platform';
import { reactedTo, type Story } from './story.js';

const QUOTE_LENGTH = 200;

/** Who did it, and the rest of the sentence. */
export type Told = [Actor, string];

/** Nothing is told of an event that is only bookkeeping. */
export type Wording<T extends EventType> = {
  [Event in Extract<AnyEvent, { type: T }> as Event['type']]?: (data: Event['data'], scene: Scene) => Told | undefined;
};
export const untold = (): undefined => undefined;

export const ADJUTANT: Actor = { kind: 'adjutant', name: 'Adjutant' };
export const ON_GITHUB: Actor = { kind: 'github', name: 'Someone on GitHub' };

const shortened = (words: string): string => clip(words.replace(/\s+/g, ' ').trim(), QUOTE_LENGTH);
export const quoted = (words: string): string => `“${shortened(words)}”`;
export const because = (reason: string | undefined): string => (reason ? `: ${shortened(reason)}` : '');

/** One event, with the task as it stood just before. */
export class Scene {
  constructor(
    readonly event: Recorded,
    readonly task: Task | undefined,
    readonly story: Story,
  ) {}

  person(id: string): Actor {
    return this.story.person(id, this.event);
  }

  name(id: string): string {
    return this.person(id).name;
  }

  agent(kind: Agent['kind'], personId: string | undefined): Actor {
    const name = kind === 'bot' && personId ? `${this.name(personId)}'s bot` : `The ${kind}`;
    return { kind, name, id: personId, login: personId && this.story.login(personId, this.event) };
  }

  job(jobId: string): Actor {
    const job = this.task?.jobs.find((one) => one.jobId === jobId);
    return this.agent(job?.kind ?? 'engineer', job?.requester);
  }

  /** Who sent the command. A reactor's command bears the actor of its cause, who did not decide this step. */
  get sender(): Actor {
    const { actor } = this.event;
    if (reactedTo(this.event)) return ADJUTANT;
    const [, kind, personId] = /^(bot|coordinator|engineer|verifier) for (.+)$/.exec(actor) ?? [];
    if (kind) return this.agent(kind as Agent['kind'], personId);
    return this.story.knows(actor) ? this.person(actor) : ADJUTANT;
  }

  /** Whether the same command also stored an event of this type. */
  comesWith(type: EventType): boolean {
    return this.story.events.some((other) => other.sequence === this.event.sequence && other.type === type);
  }
}
