import express, { Router, type Response } from 'express';
import { DOWNLOAD, UPLOAD } from '../faults.js';
import type { Workspace } from '../workspace.js';
import { mimetypeOf } from './files.js';
import { hasScope } from './methods.js';

/** Whatever a file holds, a browser runs none of it. */
export const INERT = { 'content-security-policy': "default-src 'none'; sandbox", 'x-content-type-options': 'nosniff' };

const SIGN_IN_PAGE =
  '<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to see this file.</body></html>';

const showSignIn = (response: Response): void => void response.type('html').send(SIGN_IN_PAGE);

/** Plays a waiting fault, or else `answer`. */
function serve(slack: Workspace, method: string, id: string, response: Response, answer: () => void): void {
  const args = { file: id, name: slack.files.find(id)?.name };
  const fault = slack.faults.take(method, args);
  response.set(INERT);
  if (!fault) answer();
  else if (fault.kind === 'sign_in_page') showSignIn(response);
  else if (fault.kind === 'redirect') response.redirect(fault.to);
  else if (fault.kind === 'rate_limit') response.set('retry-after', String(fault.retry_after)).sendStatus(429);
  else if (fault.kind === 'drop_response') response.destroy();
  else response.sendStatus(fault.kind === 'error' ? 403 : 500);
  slack.record({ method, args, ok: !fault && response.statusCode === 200, fault: fault?.kind });
}

/** Stands in for files.slack.com. */
export function fileHostRouter(slack: Workspace): Router {
  return Router()
    .get('/files-pri/:id{/:download}/:name', ({ params, headers }, response) =>
      serve(slack, DOWNLOAD, params.id, response, () => {
        const file = slack.files.find(params.id);
        const mayRead = headers.authorization === `Bearer ${slack.tokens.bot}` && hasScope(slack, 'files:read');
        if (!mayRead) return showSignIn(response);
        if (file?.stage !== 'complete') return void response.sendStatus(404);
        if (params.download) response.attachment();
        response.type(mimetypeOf(file)).send(slack.files.bytesOf(file));
      }),
    )
    .post('/files-upload/:id', express.raw({ type: () => true, limit: '50mb' }), ({ params, body }, response) =>
      serve(slack, UPLOAD, params.id, response, () => {
        const file = slack.files.find(params.id);
        if (file?.stage !== 'awaited') return void response.sendStatus(404);
        if (!Buffer.isBuffer(body) || body.length !== file.size) return void response.sendStatus(400);
        slack.files.save({ ...file, stage: 'received' }, body);
        response.type('text').send(`OK - ${body.length}`);
      }),
    );
}
