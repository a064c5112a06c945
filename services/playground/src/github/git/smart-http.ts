import express, { Router, type ErrorRequestHandler, type Request, type Response } from 'express';
import { BOT } from '../accounts.js';
import { allows, reachableRepo, tokenNamed } from '../auth.js';
import { ApiError, asApiError, found } from '../errors.js';
import type { Site } from '../site.js';
import { explainPush } from './push-report.js';
import { recordPushes } from './pushes.js';
import { runGit } from './run.js';
import { installUpdateHook } from './update-hook.js';

type GitRequest = Request<{ owner: string; repo: string; service?: string }>;

/** Clone, fetch and push at `/OWNER/REPO`, with or without `.git`. */
export function gitRoutes(site: Site): Router {
  const config = [
    `core.hooksPath=${installUpdateHook(site.dir)}`,
    'receive.fsckObjects=true',
    'receive.autoGc=false',
    'receive.hideRefs=refs/pull',
    'transfer.hideRefs=refs/forks',
  ];

  async function serve(request: GitRequest, response: Response): Promise<void> {
    const service = request.params.service ?? request.query.service;
    if (service !== 'git-upload-pack' && service !== 'git-receive-pack') {
      throw new ApiError(request.params.service ? 404 : 403, 'Only the smart git protocol is served.');
    }
    const token = tokenNamed(site.store, passwordOf(request));
    const name = `${request.params.owner}/${request.params.repo.replace(/\.git$/, '')}`;
    const named = site.store.repo(name);
    const isOpen = named?.isPublic && service === 'git-upload-pack' && (token || !request.get('authorization'));
    if (!token && !isOpen) throw new ApiError(401, 'Invalid username or token.');
    const repo = found(isOpen ? named : token && reachableRepo(site.store, token, name), 'Repository not found.');
    const permissions = token?.permissions ?? {};
    if (!isOpen && !allows(permissions, 'contents', service === 'git-receive-pack' ? 'write' : 'read')) {
      throw new ApiError(403, 'Write access to repository not granted.');
    }

    const input = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
    const output = await runGit([...config.flatMap((setting) => ['-c', setting]), 'http-backend'], {
      input,
      env: {
        GIT_PROJECT_ROOT: site.git(repo).path,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.get('git-protocol') ?? '',
        PATH_INFO: `/${request.params.service ?? 'info/refs'}`,
        QUERY_STRING: `service=${service}`,
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.get('content-type') ?? '',
        CONTENT_LENGTH: String(input.length),
        REMOTE_USER: APP_USER,
        MAY_WRITE_WORKFLOWS: String(allows(permissions, 'workflows', 'write')),
      },
    });
    const body = takeCgiHeaders(output, response);
    if (request.params.service !== 'git-receive-pack') return void response.end(body);

    const { updates, reply } = explainPush(input, body);
    await recordPushes(site, repo, BOT.login, updates);
    response.end(reply);
  }

  return Router()
    .get('/:owner/:repo/info/refs', serve)
    .post('/:owner/:repo/:service', express.raw({ type: () => true, limit: '500mb' }), serve)
    .use(answerInPlainText);
}

const APP_USER = 'x-access-token';

function passwordOf(request: GitRequest): string {
  const encoded = /^basic (.+)$/i.exec(request.get('authorization') ?? '')?.[1] ?? '';
  return Buffer.from(encoded, 'base64').toString().split(':')[1] ?? '';
}

function takeCgiHeaders(output: Buffer, response: Response): Buffer {
  const end = output.indexOf('\r\n\r\n');
  for (const [, name = '', value = ''] of output.toString('latin1', 0, end).matchAll(/^([\w-]+): (.*)$/gm)) {
    if (name === 'Status') response.status(parseInt(value, 10));
    else response.setHeader(name, value);
  }
  return output.subarray(end + 4);
}

const answerInPlainText: ErrorRequestHandler = (error, _request, response, _next) => {
  const { status, message } = asApiError(error);
  if (status === 401) response.set('www-authenticate', 'Basic realm="GitHub"');
  response.status(status).type('text/plain').send(`${message}\n`);
};
