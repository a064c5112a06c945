import { Module } from '@nestjs/common';
import { AddMember, CreateWorkspace, FindPerson, RegisterPerson, SignIn } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { IdentityRows, MembershipRow, PersonRow } from './identity.rows.js';
import { person } from './person.js';
import { workspace } from './workspace.js';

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
  providers: [
    ...handlersFor(person, [RegisterPerson, SignIn]),
    ...handlersFor(workspace, [CreateWorkspace, AddMember]),
    findPerson,
    IdentityRows,
  ],
})
export class IdentityModule {}
