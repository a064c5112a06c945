import { FindGitHubAccount, FindPerson, type Invitee } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { FieldError, type Submission } from '../controls/controls.js';
import { exclusionOf, type Exclusion } from '../people/admission.js';
import { profileOf } from '../people/people.js';
import { loginIn } from './login.js';

const EXCLUDED: Partial<Record<Exclusion, string>> = {
  bot: 'Bots',
  guests: 'Guests',
  deactivated: 'Deactivated accounts',
};

/** Why someone can be in no workspace, if that is so. Guests never can, even where they may have a bot. */
export async function objectionToMember(person: string, context: Context): Promise<string | undefined> {
  const allowed = context.get(Settings).allowed.filter((group) => group !== 'guests');
  const exclusion = exclusionOf(await profileOf(person, context), allowed);
  return exclusion && `${EXCLUDED[exclusion] ?? 'People from another organisation'} cannot join a workspace.`;
}

async function checkMayJoin(person: string, field: string, context: Context): Promise<void> {
  const objection = await objectionToMember(person, context);
  if (objection) throw new FieldError(field, objection);
}

async function accountNamed(typed: string, by: string, context: Context): Promise<Invitee> {
  const login = loginIn(typed);
  if (!login)
    throw new FieldError('login', 'That is not a GitHub login. Give one such as octocat, or its profile address.');
  const account = await context.send(new FindGitHubAccount({ login, by }));
  if (!account) throw new FieldError('login', `GitHub has no account called ${login}.`);
  if (!account.isPerson) throw new FieldError('login', `${account.login} is not a person's account.`);
  const holder = await context.send(new FindPerson({ githubId: account.id }));
  if (holder) await checkMayJoin(holder.id, 'login', context);
  return { kind: 'github', id: account.id, login: account.login };
}

/** Who the invitation form names. */
export async function inviteeOf({ user, values: { person, login } }: Submission, context: Context): Promise<Invitee> {
  if (person && login) throw new FieldError('login', 'Pick a person or give a login, but not both.');
  if (login) return accountNamed(login, user, context);
  if (!person) throw new FieldError('person', 'Pick a person, or give a GitHub login.');
  await checkMayJoin(person, 'person', context);
  return { kind: 'person', id: person };
}
