import { Refusal, type AddMember, type CreateWorkspace, type WorkspaceEvent } from '#contracts';
import type { Decider } from '#eventing';

interface Workspace {
  owner: string;
  members: string[];
}

export const workspace: Decider<Workspace, CreateWorkspace | AddMember, WorkspaceEvent> = {
  name: 'workspace',
  decide(state, { type, data }) {
    if (type === 'workspace.create') return state ? [] : [{ type: 'workspace.created', data }];
    if (state?.owner !== data.by) throw new Refusal('not-the-owner', "Only a workspace's owner can add members.");
    const { personId } = data;
    return state.members.includes(personId) ? [] : [{ type: 'workspace.member-added', data: { personId } }];
  },
  evolve: (state, { type, data }) =>
    type === 'workspace.created'
      ? { owner: data.owner, members: [data.owner] }
      : state && { ...state, members: [...state.members, data.personId] },
};
