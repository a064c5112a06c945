import { z } from 'zod';
import { Id, Title } from './ids.js';
import { command, event, query } from './message.js';

const workspace = z.object({ name: Title, owner: Id });
const member = z.object({ personId: Id });

export class CreateWorkspace extends command('workspace.create', workspace) {}
export class AddMember extends command('workspace.add-member', member.extend({ by: Id })) {}
export const WorkspaceEvent = z.discriminatedUnion('type', [
  event('workspace.created', workspace),
  event('workspace.member-added', member),
  event('workspace.member-removed', member),
]);
export type WorkspaceEvent = z.infer<typeof WorkspaceEvent>;

export const WorkspaceView = workspace.extend({ id: Id, members: z.array(Id) });
export type WorkspaceView = z.infer<typeof WorkspaceView>;

/** The workspaces a person is in. There is no other way to learn of one. */
export class ListWorkspaces extends query('workspace.list', z.object({ personId: Id }), z.array(WorkspaceView)) {}
