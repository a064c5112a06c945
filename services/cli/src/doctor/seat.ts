import { BorrowAccessToken, FindSignedIn } from '#contracts';
import { OperatorError, type Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import { loadModules } from '../services/modules.js';
import { withServices } from '../services/with-services.js';

export interface Seat {
  github: { login: string; id: number };
  access: { token: string; expiresAt: string };
}

/** The Copilot seat of the person with this GitHub login, or of anyone who is signed in. */
export const borrowSeat = (given: Settings, login?: string): Promise<Seat | undefined> =>
  withServers(given, async (settings, stopped) =>
    withServices(settings, await loadModules(stopped ? ['identity'] : []), async ({ send }) => {
      const person = await send(new FindSignedIn({ login }));
      if (!person && login) throw new OperatorError(`nobody is signed in as ${login}`);
      return person && { github: person.github, access: await send(new BorrowAccessToken({ personId: person.id })) };
    }),
  );
