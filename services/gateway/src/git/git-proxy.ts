import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { parseOrRefuse, Refusal, Repo, type Turn } from '#contracts';
import { Context } from '#eventing';
import { accessOf } from './access.js';
import { explain } from './explain.js';
import { noteFailedPush } from './failed-push.js';
import { Mirrors } from './mirrors.js';
import { advertiseForPush, packet } from './packets.js';
import { receivePush } from './receive-push.js';
import { checkMayWrite } from './rules.js';
import { advertiseForFetch, serveFetch, serviceHeader } from './serve-fetch.js';
import { accessToFetch } from './submodules.js';

const NO_LFS = 'Git LFS is not supported here: large files can be neither fetched nor pushed.';

/** Git's smart HTTP protocol, for computers. Fetches come from a mirror, and pushes wait on a card. */
@Injectable()
export class GitProxy {
  constructor(
    private readonly context: Context,
    private readonly mirrors: Mirrors,
  ) {}

  /** Answers `/git/OWNER/REPO[.git]/...`, whatever goes wrong. */
  async handle(request: IncomingMessage, response: ServerResponse, turn: Turn): Promise<void> {
    const url = request.url ?? '';
    const [, name, path = ''] = /^\/git\/([^/]+\/[^/]+?)(?:\.git)?\/+(.*)$/.exec(url) ?? [];
    const route = `${request.method} ${path}`;
    response.setHeader('cache-control', 'no-store');
    try {
      await this.serve(route, parseOrRefuse(Repo, name ?? '', 'repo'), turn, request, response);
    } catch (error) {
      const text = explain(error);
      request.resume();
      if (route.endsWith('git-receive-pack')) await noteFailedPush(turn, text, this.context);
      if (response.writableEnded) return;
      if (response.headersSent) return void response.destroy();
      // Git prints the body of an HTTP error only for its first request.
      if (route === 'POST git-upload-pack')
        return void as('git-upload-pack-result', response).end(packet(`ERR ${text}`));
      response.writeHead(statusOf(error), { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
    }
  }

  private async serve(
    route: string,
    named: string,
    turn: Turn,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    switch (route) {
      case 'GET info/refs?service=git-upload-pack': {
        const { repo, defaultBranch } = await accessToFetch(turn, named, this.context);
        const { dir } = await this.mirrors.refresh(repo);
        await this.mirrors.pointHead(repo, defaultBranch);
        return advertiseForFetch(dir, request, as('git-upload-pack-advertisement', response));
      }
      case 'POST git-upload-pack': {
        const { repo } = await accessToFetch(turn, named, this.context);
        const { dir } = await this.mirrors.open(repo);
        return serveFetch(dir, request, as('git-upload-pack-result', response));
      }
      case 'GET info/refs?service=git-receive-pack': {
        const access = await accessOf(turn, named, this.context);
        checkMayWrite(access);
        const { refs } = await this.mirrors.refresh(access.repo);
        const advertisement = Buffer.concat([serviceHeader('git-receive-pack'), advertiseForPush(refs)]);
        return void as('git-receive-pack-advertisement', response).end(advertisement);
      }
      case 'POST git-receive-pack': {
        const caller = new AbortController();
        response.once('close', () => caller.abort());
        const report = await receivePush(request, { turn, repo: named, hungUp: caller.signal }, this.context);
        return void as('git-receive-pack-result', response).end(report);
      }
      default:
        if (!/^\w+ info\/lfs\b/.test(route)) throw new Refusal('no-route', "Only git's smart protocol is served.");
        request.resume();
        response.writeHead(501, { 'content-type': 'application/vnd.git-lfs+json' });
        response.end(JSON.stringify({ message: NO_LFS }));
    }
  }
}

const as = (type: string, response: ServerResponse): ServerResponse =>
  response.setHeader('content-type', `application/x-${type}`);

function statusOf(error: unknown): number {
  if (!(error instanceof Refusal)) return 502;
  return { invalid: 400, 'no-route': 404 }[error.code] ?? 403;
}
