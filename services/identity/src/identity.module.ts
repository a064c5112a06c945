import { Module } from '@nestjs/common';
import { FindPerson, RegisterPerson, SignIn } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { IdentityRows, PersonRow } from './identity.rows.js';
import { person } from './person.js';
import { workspaceHandlers } from './workspace/workspace.handlers.js';
import { MembershipRow } from './workspace/workspace.rows.js';

const findPerson = handler(FindPerson, async ({ data }, { get }) => {
  const rows = await get(IdentityRows).current();
  const row = await rows.findOneBy(PersonRow, 'id' in data ? data : { githubId: String(data.githubId) });
  if (!row) return undefined;
  const memberships = await rows.findBy(MembershipRow, { personId: row.id });
  return {
    id: row.id,
    name: row.name,
    github: row.githubLogin ? { login: row.githubLogin, id: Number(row.githubId) } : undefined,
    workspaceIds: memberships.map(({ workspaceId }) => workspaceId),
  };
});

@Module({
  providers: [...handlersFor(person, [RegisterPerson, SignIn]), ...workspaceHandlers, findPerson, IdentityRows],
})
export class IdentityModule {}
