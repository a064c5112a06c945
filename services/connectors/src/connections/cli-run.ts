import type { BeginCliRun, CliRunEvent, EndCliRun } from '#contracts';
import type { Decider } from '#eventing';

export const cliRun: Decider<'begun' | 'ended', BeginCliRun | EndCliRun, CliRunEvent> = {
  name: 'cli-run',
  decide(state, { type, data }) {
    switch (type) {
      case 'cli-run.begin':
        return state ? [] : [{ type: 'cli-run.begun', data }];
      case 'cli-run.end':
        return state === 'begun' ? [{ type: 'cli-run.ended', data }] : [];
    }
  },
  evolve: (_state, { type }) => (type === 'cli-run.begun' ? 'begun' : 'ended'),
};
