import { expect, test } from '@jest/globals';
import { Disconnect, RegisterPerson, RequestSignIn, SignIn } from '#contracts';
import { scenario } from '#eventing';
import { EndGrant, FailSignIn, IssueCode, SlowPolling } from './commands.js';
import { person } from './person.js';

const { given, event } = scenario(person);
const github = { login: 'dee', id: 4 };
const request = (id, again = false) => new RequestSignIn('dee', { attemptId: id, cardId: `card-${id}`, again });
const complete = (attemptId) => new SignIn('dee', { github, attemptId });
const refuse = (grantId) => new EndGrant('dee', { grantId, cardId: 'again' });

const waiting = given().after(new RegisterPerson('dee', { name: 'Dee' }), request('a'));
const signedIn = waiting.after(complete('a'));

test('one attempt runs at a time', () => waiting.when(request('b', true)).thenNothing());
test('a message from someone who has just signed in starts none', () => signedIn.when(request('b')).thenNothing());

test('a new card takes the place of one that failed', () =>
  waiting
    .after(new FailSignIn('dee', { attemptId: 'a', reason: 'expired' }))
    .when(request('b'))
    .thenEmits(event('person.sign-in-requested', { attemptId: 'b', cardId: 'card-b', oldCardId: 'card-a' })));

test('a slower interval is remembered', () => {
  const code = { expiresAt: '2026-01-05T09:45:00Z', intervalSeconds: 5 };
  const slowed = waiting.after(
    new IssueCode('dee', { attemptId: 'a', ...code }),
    new SlowPolling('dee', { attemptId: 'a', intervalSeconds: 10 }),
  );
  expect(slowed.state.attempt.code).toEqual({ ...code, intervalSeconds: 10 });
});

test('a code that is approved after a disconnect signs nobody in', () =>
  waiting.after(new Disconnect('dee', {})).when(complete('a')).thenNothing());

test('a refusal of an older grant does not end a newer one', () =>
  signedIn.after(request('b', true), complete('b')).when(refuse('a')).thenNothing());

test('a second refusal gives no second card', () => signedIn.after(refuse('a')).when(refuse('a')).thenNothing());

test('nor does one for someone who has a code to enter', () =>
  signedIn
    .after(request('b', true))
    .when(refuse('a'))
    .thenEmits(event('person.signed-out', { reason: 'refused', grantId: 'a' })));
