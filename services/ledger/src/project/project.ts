import { Refusal, type BindChannel, type CreateProject, type NumberTask, type ProjectEvent } from '#contracts';
import type { Decider } from '#eventing';

interface Project {
  channel?: string;
  lastTaskNumber: number;
}

export const project: Decider<Project, CreateProject | BindChannel | NumberTask, ProjectEvent> = {
  name: 'project',
  snapshotShape: 1,

  decide(state, { type, data }) {
    if (type === 'project.create') return state ? [] : [{ type: 'project.created', data }];
    if (!state) throw new Refusal('unknown-project', 'There is no such project.');
    switch (type) {
      case 'project.bind-channel':
        return state.channel === data.channel ? [] : [{ type: 'project.channel-bound', data }];
      case 'project.number-task':
        return [{ type: 'project.task-numbered', data: { ...data, number: state.lastTaskNumber + 1 } }];
    }
  },

  evolve(state, { type, data }) {
    switch (type) {
      case 'project.created':
        return { lastTaskNumber: 0 };
      case 'project.channel-bound':
        return state && { ...state, channel: data.channel };
      case 'project.task-numbered':
        return state && { ...state, lastTaskNumber: data.number };
    }
  },
};
