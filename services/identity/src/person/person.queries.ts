import { FindPerson, ListSlackNames, ReadAccount } from '#contracts';
import { handler, Secrets } from '#eventing';
import { IdentityRows } from '../identity.rows.js';
import { MembershipRow } from '../workspace/workspace.rows.js';
import { Grant, grantName } from './grant.js';
import { person } from './person.js';
import { PersonRow } from './person.rows.js';

export const findPerson = handler(FindPerson, async ({ data }, { get }) => {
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

export const readAccount = handler(ReadAccount, async ({ data: { personId } }, { store, get }) => {
  const { github, plan, attempt } = (await store.load(person, personId)) ?? {};
  const account = { login: github?.login, plan };
  if (!attempt?.code) return account;
  const { attemptId, code } = attempt;
  const secret = (await get(Secrets).read(grantName(personId, attemptId), Grant)).value?.code;
  return {
    ...account,
    code: secret && { attemptId, userCode: secret.userCode, url: secret.url, expiresAt: code.expiresAt },
  };
});

export const listSlackNames = handler(ListSlackNames, async (_query, { get }) => {
  const people = await (await get(IdentityRows).current()).find(PersonRow);
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return people.filter(({ name, githubLogin }) => bare(name) !== bare(githubLogin ?? '')).map(({ name }) => name);
});
