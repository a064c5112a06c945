import { unknownProject } from '#contracts';
import type {
  BindChannel,
  CreateProject,
  NumberPlan,
  NumberTask,
  ProjectEvent,
  RecordProjectDeletion,
  RecordTasksClosed,
} from '#contracts';
import type { Decider } from '#eventing';

interface Project {
  name: string;
  channel?: string;
  lastTaskNumber: number;
  lastPlanNumber?: number;
  deletedBy?: string;
}

type ProjectCommand = CreateProject | BindChannel | NumberTask | NumberPlan | RecordProjectDeletion | RecordTasksClosed;

export const project: Decider<Project, ProjectCommand, ProjectEvent> = {
  name: 'project',
  snapshotShape: 2,

  decide(state, { type, data }) {
    if (type === 'project.create') return state ? [] : [{ type: 'project.created', data }];
    if (type === 'project.record-deletion' && state?.deletedBy) return [];
    if (type === 'project.record-tasks-closed') return [{ type: 'project.tasks-closed', data }];
    if (!state || state.deletedBy) throw unknownProject();
    switch (type) {
      case 'project.bind-channel':
        return state.channel === data.channel ? [] : [{ type: 'project.channel-bound', data }];
      case 'project.number-task':
        return [{ type: 'project.task-numbered', data: { ...data, number: state.lastTaskNumber + 1 } }];
      case 'project.number-plan':
        return [{ type: 'project.plan-numbered', data: { ...data, number: (state.lastPlanNumber ?? 0) + 1 } }];
      case 'project.record-deletion':
        return [{ type: 'project.deleted', data }];
    }
  },

  evolve(state, { type, data }) {
    switch (type) {
      case 'project.created':
        return { name: data.name, lastTaskNumber: 0 };
      case 'project.channel-bound':
        return state && { ...state, channel: data.channel };
      case 'project.task-numbered':
        return state && { ...state, lastTaskNumber: data.number };
      case 'project.plan-numbered':
        return state && { ...state, lastPlanNumber: data.number };
      case 'project.deleted':
        return state && { ...state, deletedBy: data.by };
      case 'project.tasks-closed':
        return state;
    }
  },
};
