import type { AnyEvent, StreamCommand } from '#contracts';

/** An aggregate's rules, as pure functions. `decide` throws a `Refusal`, or returns no events to change nothing. */
export interface Decider<State, C extends StreamCommand, E extends AnyEvent> {
  name: string;
  /** Turns snapshots on, for an aggregate that lives long. Raise it whenever the state's shape changes. */
  snapshotShape?: number;
  decide(state: State | undefined, command: C): E[];
  evolve(state: State | undefined, event: E): State | undefined;
}
