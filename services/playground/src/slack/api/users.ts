import { z } from 'zod';
import { APP, findPerson, TEAM } from '../directory.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';
import { method } from './method.js';

export function describeUser(slack: Workspace, id: string): object {
  const is_bot = id === APP.user;
  const { name, role } = is_bot ? { name: APP.name, role: 'member' } : (findPerson(id) ?? refuse('user_not_found'));
  return {
    id,
    team_id: TEAM.id,
    name: id,
    real_name: name,
    profile: { real_name: name, display_name: name },
    tz: findPerson(id)?.timeZone ?? 'Etc/UTC',
    deleted: false,
    is_bot,
    is_admin: role === 'owner',
    is_owner: role === 'owner',
    is_restricted: role === 'guest',
    is_ultra_restricted: false,
    ...slack.attributes.get(id),
  };
}

export const userMethods = {
  'users.info': method({ user: z.string() }, (slack, { user }) => ({ user: describeUser(slack, user) })),
};
