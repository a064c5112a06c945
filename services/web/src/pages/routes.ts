import express, { Router, type RequestHandler } from 'express';
import { z } from 'zod';
import { Id, Page } from '#contracts';
import type { Context } from '#eventing';
import { Links } from '../access/links.js';
import { isFromOwnPage, isOwnHost } from '../access/origin.js';
import { Sessions } from '../access/sessions.js';
import { admit, admitRequest, pathOf } from './admit.js';
import { sendFile } from './files.js';
import { KINDS } from './kinds.js';
import { pageHeaders, shell, staticFiles } from './shell.js';

const OWN_PATHS = ['/open', '/sign-out', '/pages', '/static'];

const Opening = z.object({ token: z.string().max(200) });

const LINK_PROBLEMS = {
  unknown: 'This link is not valid',
  used: 'This link has been used',
  expired: 'This link has expired',
};

export const guard =
  (publicUrl: string): RequestHandler =>
  ({ method, headers }, response, next) => {
    response.set(pageHeaders(publicUrl));
    if (!isOwnHost(publicUrl, headers)) {
      const error = 'Pages are served only under ADJUTANT_PUBLIC_URL. A proxy must pass the Host header on unchanged.';
      response.status(403).json({ error });
    } else if (['GET', 'HEAD'].includes(method) || isFromOwnPage(publicUrl, headers)) next();
    else response.status(403).json({ error: 'Requests from other sites are refused.' });
  };

/** Only a post spends a link, so a preview or a prefetch cannot. */
const exchangeLink =
  (context: Context): RequestHandler =>
  async (request, response) => {
    const [links, sessions] = [context.get(Links), context.get(Sessions)];
    const token = Opening.safeParse(request.body).data?.token ?? '';
    const link = await links.find(token);
    if (!link || !(await admit(link.personId, link.page, context))) {
      return void response.status(404).json({ error: LINK_PROBLEMS.unknown });
    }
    const outcome = await links.spend(token);
    if (outcome === 'spent') {
      response.set('set-cookie', await sessions.begin(link.personId, request));
    } else if ((await sessions.personOf(request)) !== link.personId) {
      return void response.status(410).json({ error: LINK_PROBLEMS[outcome] });
    }
    response.json({ path: pathOf(link.page) });
  };

export function pageRoutes(publicUrl: string, context: Context): Router {
  return Router()
    .use(OWN_PATHS, guard(publicUrl))
    .use('/static', staticFiles())
    .get('/open', (_request, response) => void response.send(shell('door')))
    .post('/open', express.json({ limit: 1000 }), exchangeLink(context))
    .post('/sign-out', async (request, response) => {
      response.set('set-cookie', await context.get(Sessions).end(request));
      response.status(204).end();
    })
    .get('/pages/:kind/:id', async (request, response, next) => {
      const page = Page.safeParse(request.params).data;
      if (page && (await admitRequest(request, page, context))) response.send(shell(KINDS[page.kind].name));
      else next();
    })
    .get('/pages/:kind/:id/:folder/:name', async (request, response, next) => {
      const asked = Page.extend({ folder: Id, name: Id }).safeParse(request.params).data;
      const admission = asked && (await admitRequest(request, asked, context));
      const file = admission && (await KINDS[asked.kind].file?.(admission.subject, asked.folder, asked.name, context));
      if (file) sendFile(file, request, response);
      else next();
    })
    .use('/pages', (_request, response) => void response.status(404).send(shell('door')));
}
