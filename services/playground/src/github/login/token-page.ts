import express, { Router } from 'express';
import { z } from 'zod';
import { PEOPLE } from '../accounts.js';
import type { Site } from '../site.js';
import { ACCOUNT_FIELD, showPage } from './device-page.js';
import { newPersonalToken } from './logins.js';

const TITLE = 'Personal access token';
const Asker = z.object({ login: z.enum(PEOPLE.map(({ login }) => login)) });

const FORM = `<p>A token lets the GitHub connectors act as this account.</p>
<form method="post">${ACCOUNT_FIELD}<button>Generate token</button></form>`;

export const tokenPage = ({ store }: Site): Router => {
  const router = Router();
  router
    .route('/settings/personal-access-tokens/new')
    .get((_request, response) => showPage(response, TITLE, FORM, TITLE))
    .post(express.urlencoded(), (request, response) => {
      const { login } = Asker.parse(request.body);
      const field = `<label>Copy it now <input readonly value="${newPersonalToken(store, login)}"></label>`;
      showPage(response.set('cache-control', 'no-store'), `A token for ${login}`, `<form>${field}</form>`, TITLE);
    });
  return router;
};
