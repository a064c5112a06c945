import { Router } from 'express';
import { z } from 'zod';
import { PEOPLE } from '../accounts.js';
import { ApiError } from '../errors.js';
import type { Site } from '../site.js';
import { answerDeviceCode, loginsOf, newPersonalToken } from './logins.js';

const user = z.enum(PEOPLE.map(({ login }) => login));
const rules = z.strictObject({
  deviceFlow: z.boolean(),
  codeSeconds: z.int().positive(),
  intervalSeconds: z.int().nonnegative(),
  tokenSeconds: z.int().positive().nullable(),
});

/** What a person or an app's owner would do on GitHub's own pages. */
export function loginControls({ store }: Site): Router {
  const logins = loginsOf(store);
  const router = Router();
  const command = <S extends z.ZodType>(path: string, schema: S, run: (body: z.output<S>) => unknown): void => {
    router.post(path, (request, response) => {
      run(schema.parse(request.body));
      store.save();
      response.json({ ok: true });
    });
  };

  for (const verb of ['approve', 'deny']) {
    command(`/device/${verb}`, z.object({ user, code: z.string() }), ({ user: login, code }) => {
      if (!answerDeviceCode(store, code, { login, approved: verb === 'approve' })) {
        throw new ApiError(404, `The code ${code} is wrong, used or expired`);
      }
    });
  }
  command('/sign-in', rules.partial(), (changes) => Object.assign(logins.rules, changes));
  command('/revocations', z.object({ user }), ({ user }) => {
    logins.grants = logins.grants.filter(({ login }) => login !== user);
  });
  command('/plans', z.object({ user, plan: z.string().min(1).nullable() }), ({ user, plan }) => {
    logins.plans[user] = plan;
  });
  router.post('/personal-tokens', (request, response) => {
    response.json({ token: newPersonalToken(store, z.object({ user }).parse(request.body).user) });
  });
  router.get('/sign-in', (_request, response) => response.json({ ...logins.rules, exchanges: logins.exchanges }));

  return router;
}
