import { deepStrictEqual, throws } from 'node:assert';
import type { AnyEvent, StreamCommand } from '#contracts';
import type { Decider } from './decider.js';

interface Outcome<E> {
  thenEmits(...events: E[]): void;
  thenNothing(): void;
  thenRefused(code: string): void;
}

interface History<State, C, E> {
  state: State | undefined;
  /** Goes on from here through commands that must be accepted. */
  after(...commands: C[]): History<State, C, E>;
  when(command: C): Outcome<E>;
}

interface Scenario<State, C, E extends AnyEvent> {
  given(...events: E[]): History<State, C, E>;
  event<T extends E['type']>(type: T, data: Extract<E, { type: T }>['data']): E;
}

// Compared as they are stored, where an undefined field does not exist.
const stored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

/** Given, when, then for a decider's tests. */
export function scenario<State, C extends StreamCommand, E extends AnyEvent>(
  decider: Decider<State, C, E>,
): Scenario<State, C, E> {
  const fold = (state: State | undefined, events: E[]): State | undefined =>
    events.reduce((current, event) => decider.evolve(current, event), state);

  const history = (state: State | undefined): History<State, C, E> => ({
    state,
    after: (...commands) =>
      history(commands.reduce((current, command) => fold(current, decider.decide(current, command)), state)),
    when: (command) => ({
      thenEmits: (...events) => deepStrictEqual(stored(decider.decide(state, command)), stored(events)),
      thenNothing: () => deepStrictEqual(stored(decider.decide(state, command)), stored([])),
      thenRefused: (code) => throws(() => decider.decide(state, command), { code }),
    }),
  });

  return { given: (...events) => history(fold(undefined, events)), event: (type, data) => ({ type, data }) as E };
}
