import { RegisterPerson, RequestSignIn } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { profileOf } from '../people/people.js';

/** The attempt gets a card of its own, unless `cardId` names one to reuse. */
export async function requestSignIn(
  person: string,
  { attemptId, cardId = attemptId, again = false }: { attemptId: string; cardId?: string; again?: boolean },
  context: Context,
): Promise<void> {
  const { name } = await profileOf(person, context);
  await context.send(new RegisterPerson(person, { name: clip(name.trim(), 200) }));
  await context.send(new RequestSignIn(person, { attemptId, cardId, again }));
}
