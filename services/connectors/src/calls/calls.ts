import { CALL_BUDGET, Refusal } from '#contracts';
import type {
  BeginConnectorCall,
  CallOutcome,
  CallsEvent,
  ConnectorCall,
  EndConnectorCall,
  NoteRefusedCall,
} from '#contracts';
import type { Decider } from '#eventing';

/** It has no outcome while it is on its way. */
export type MadeCall = ConnectorCall & { outcome?: CallOutcome };

const wasRefused = ({ outcome }: MadeCall): boolean => outcome === 'refused';

export const changesIn = (made: MadeCall[]): MadeCall[] => made.filter((call) => call.isChange && !wasRefused(call));

/** Why a turn may make no further call of this kind, if it may not. */
export function overBudget(made: MadeCall[], isChange: boolean): string | undefined {
  const spent = (what: string): string =>
    `This did not run: you have made the ${what} that one turn may. Say what is left to do, and end your turn.`;
  if (made.filter((call) => !wasRefused(call)).length >= CALL_BUDGET.calls) {
    return spent(`${CALL_BUDGET.calls} connector calls`);
  }
  const isSpent = isChange && changesIn(made).length >= CALL_BUDGET.changes;
  return isSpent ? spent(`${CALL_BUDGET.changes} changes through connectors`) : undefined;
}

export const calls: Decider<MadeCall[], BeginConnectorCall | NoteRefusedCall | EndConnectorCall, CallsEvent> = {
  name: 'calls',

  decide(made = [], { type, data }) {
    const known = made.find(({ id }) => id === data.id);
    switch (type) {
      case 'calls.begin': {
        if (known) throw new Refusal('already-begun', 'That call has been made.');
        const spent = overBudget(made, data.isChange);
        if (spent) throw new Refusal('over-budget', spent);
        return [{ type: 'calls.begun', data }];
      }
      case 'calls.note-refused':
        // An agent that will not take no for an answer must not fill the log.
        return known || made.filter(wasRefused).length >= CALL_BUDGET.calls ? [] : [{ type: 'calls.refused', data }];
      case 'calls.end': {
        // An attempt that was taken for dead may yet learn what happened.
        const isOpen = known && (known.outcome ?? 'unknown') === 'unknown' && known.outcome !== data.outcome;
        return isOpen ? [{ type: 'calls.ended', data }] : [];
      }
    }
  },

  evolve(made = [], { type, data }) {
    switch (type) {
      case 'calls.begun':
        return [...made, data];
      case 'calls.refused':
        return [...made, { ...data, outcome: 'refused' }];
      case 'calls.ended':
        return made.map((call) => (call.id === data.id ? { ...call, outcome: data.outcome } : call));
    }
  },
};
