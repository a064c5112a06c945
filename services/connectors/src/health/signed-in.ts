import { FindPerson, Refusal } from '#contracts';
import type { Context } from '#eventing';

/** Nobody else may have the server dial an address. */
export const isSignedIn = async (id: string, { send }: Context): Promise<boolean> =>
  Boolean((await send(new FindPerson({ id })))?.github);

export async function requireSignedIn(id: string, context: Context): Promise<void> {
  if (!(await isSignedIn(id, context))) throw new Refusal('sign-in-first', 'Sign in first, in my Home tab.');
}
