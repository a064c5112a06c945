import type { PauseWriting, ResumeWriting, Writing, WritingEvent } from '#contracts';
import type { Decider } from '#eventing';

export const writing: Decider<Writing, PauseWriting | ResumeWriting, WritingEvent> = {
  name: 'writing',

  decide(state, { type, data }) {
    switch (type) {
      case 'writing.pause':
        return state?.paused ? [] : [{ type: 'writing.paused', data }];
      case 'writing.resume':
        return state?.paused ? [{ type: 'writing.resumed', data }] : [];
    }
  },

  evolve: (_state, { type, data }) => ({ ...data, paused: type === 'writing.paused' }),
};
