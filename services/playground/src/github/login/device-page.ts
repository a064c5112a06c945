import express, { Router, type Response } from 'express';
import { z } from 'zod';
import { PEOPLE } from '../accounts.js';
import type { Site } from '../site.js';
import { answerDeviceCode } from './logins.js';

const POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'";

const Answer = z.object({
  code: z.string(),
  login: z.enum(PEOPLE.map(({ login }) => login)),
  answer: z.enum(['approve', 'deny']),
});

export const ACCOUNT_FIELD = `<label>GitHub account <select name="login" required><option value="">Choose one</option>
    ${PEOPLE.map(({ login }) => `<option>${login}</option>`).join('')}
  </select></label>`;

const FORM = `<p>Enter the code from your Sign in with GitHub card.</p>
<form method="post">
  <label>Code <input name="code" placeholder="XXXX-XXXX" autocomplete="off" required autofocus></label>
  ${ACCOUNT_FIELD}
  <button name="answer" value="approve">Authorize</button>
  <button name="answer" value="deny">Cancel</button>
</form>`;

/** Nothing that was typed is shown again, so nothing needs escaping. */
export const showPage = (response: Response, heading: string, body: string, title = 'Device activation'): void =>
  void response.set('content-security-policy', POLICY).send(`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Playground GitHub</title>
<link rel="icon" href="/assets/icon.svg"><link rel="stylesheet" href="/assets/device.css">
<main><small>The playground's GitHub</small><h1>${heading}</h1>${body}</main></html>`);

/** Where a person types their code. The playground has no passwords, so they also say who they are. */
export const devicePage = ({ store }: Site): Router =>
  Router()
    .get('/device', (_request, response) => showPage(response, 'Device activation', FORM))
    .post('/device', express.urlencoded(), (request, response) => {
      const { code, login, answer } = Answer.parse(request.body);
      const approved = answer === 'approve';
      if (!answerDeviceCode(store, code, { login, approved })) {
        return showPage(response.status(404), 'That code is wrong, used or expired', FORM);
      }
      showPage(
        response,
        approved ? `Authorized as ${login}` : 'Cancelled',
        '<p>Close this tab and go back to the chat.</p>',
      );
    });
