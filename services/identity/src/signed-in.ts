import { IsNull, Not, Raw } from 'typeorm';
import { FindSignedIn } from '#contracts';
import { handler } from '#eventing';
import { IdentityRows } from './identity.rows.js';
import { PersonRow } from './person/person.rows.js';

export const findSignedIn = handler(FindSignedIn, async ({ data: { login } }, { get }) => {
  const githubLogin = login ? Raw((column) => `lower(${column}) = lower(:login)`, { login }) : Not(IsNull());
  const row = await (
    await get(IdentityRows).current()
  ).findOne(PersonRow, { where: { githubLogin }, order: { id: 'ASC' } });
  return row?.githubLogin ? { id: row.id, github: { login: row.githubLogin, id: Number(row.githubId) } } : undefined;
});
