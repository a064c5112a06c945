import { Refusal, unknownProject } from '#contracts';
import type { AssignChannel, EnrolProject, FreeChannel, ProjectView, RegistryEvent, StrikeProject } from '#contracts';
import type { Decider } from '#eventing';

export const REGISTRY = 'projects';

export interface Registry {
  projects: ProjectView[];
  struck: StrikeProject['data'][];
}

const EMPTY: Registry = { projects: [], struck: [] };
/** Leaves room for a number after it. */
const LONGEST_STEM = 95;

export const alike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

const knows = ({ projects, struck }: Registry, id: string): boolean =>
  projects.some((project) => project.id === id) || struck.some(({ projectId }) => projectId === id);

function evolve(state: Registry | undefined = EMPTY, { type, data }: RegistryEvent): Registry {
  switch (type) {
    case 'registry.adopted':
    case 'registry.enrolled':
      return { ...state, projects: [...state.projects, data] };
    case 'registry.bound':
    case 'registry.unbound': {
      const channel = type === 'registry.bound' ? data.channel : undefined;
      return {
        ...state,
        projects: state.projects.map((one) => (one.id === data.projectId ? { ...one, channel } : one)),
      };
    }
    case 'registry.struck':
      return { projects: state.projects.filter(({ id }) => id !== data.projectId), struck: [...state.struck, data] };
  }
}

/** The repo's own name, else that with its owner's, else that with a number. */
function freeName(repo: string, isTaken: (name: string) => boolean): string {
  const short = repo.slice(repo.indexOf('/') + 1);
  const long = repo.replace('/', '-').slice(0, LONGEST_STEM);
  let name = isTaken(short) ? long : short;
  for (let number = 2; isTaken(name); number++) name = `${long}-${number}`;
  return name;
}

function enrol(state: Registry, { projectId, workspaceId, repo, name, by }: EnrolProject['data']): RegistryEvent[] {
  const siblings = state.projects.filter((project) => project.workspaceId === workspaceId);
  if (knows(state, projectId) || siblings.some((project) => alike(project.repo, repo))) return [];
  const isTaken = (wanted: string): boolean => siblings.some((project) => alike(project.name, wanted));
  if (name && isTaken(name)) throw new Refusal('name-taken', `This workspace already has a project called ${name}.`);
  const data = { id: projectId, workspaceId, repo, name: name ?? freeName(repo, isTaken), createdBy: by };
  return [{ type: 'registry.enrolled', data }];
}

function assign({ projects }: Registry, data: AssignChannel['data']): RegistryEvent[] {
  const { projectId, channel, by, ifFree, workspaceIds } = data;
  const project = projects.find(({ id }) => id === projectId);
  if (!project || !workspaceIds.includes(project.workspaceId)) throw unknownProject();
  const holders = projects.filter((one) => one.channel === channel && one !== project);
  if (holders.some(({ workspaceId }) => !workspaceIds.includes(workspaceId))) {
    throw new Refusal(
      'channel-taken',
      'That channel belongs to a project that you are not a member of. One of its members must unbind it first.',
    );
  }
  if (project.channel === channel) return [];
  if (ifFree && holders.length) throw new Refusal('channel-taken', 'That channel already has another project.');
  if (ifFree && project.channel) throw new Refusal('has-channel', 'The project already has another channel.');
  const freed = holders.map(({ id }) => ({ projectId: id, channel, by, replaced: true }));
  const left = project.channel ? [{ projectId, channel: project.channel, by }] : [];
  return [
    ...[...freed, ...left].map((one): RegistryEvent => ({ type: 'registry.unbound', data: one })),
    { type: 'registry.bound', data: { projectId, channel, by } },
  ];
}

function free({ projects }: Registry, { projectId, channel, by }: FreeChannel['data']): RegistryEvent[] {
  const isBound = projects.some((project) => project.id === projectId && project.channel === channel);
  return isBound ? [{ type: 'registry.unbound', data: { projectId, channel, by } }] : [];
}

/** What must hold across projects: in a workspace one for each repo and name, and anywhere one for each channel. */
export const registry: Decider<Registry, EnrolProject | AssignChannel | FreeChannel | StrikeProject, RegistryEvent> = {
  name: 'registry',
  snapshotShape: 1,
  evolve,
  decide(before = EMPTY, { type, data }) {
    if (type === 'registry.strike') {
      return before.struck.some(({ projectId }) => projectId === data.projectId)
        ? []
        : [{ type: 'registry.struck', data }];
    }
    const adoptions = data.existing
      .filter(({ id }) => !knows(before, id))
      .map((project): RegistryEvent => ({ type: 'registry.adopted', data: project }));
    const state = adoptions.reduce(evolve, before);
    switch (type) {
      case 'registry.enrol':
        return [...adoptions, ...enrol(state, data)];
      case 'registry.assign-channel':
        return [...adoptions, ...assign(state, data)];
      case 'registry.free-channel':
        return [...adoptions, ...free(state, data)];
    }
  },
};
