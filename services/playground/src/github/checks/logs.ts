import { createHmac } from 'node:crypto';
import { Router } from 'express';
import type { Site } from '../site.js';
import { hasPassed, type CheckRun } from './state.js';

const LINK_MS = 60_000;

const signature = ({ credentials }: Site, id: string, expires: string): string =>
  createHmac('sha256', credentials.privateKey).update(`${id} ${expires}`).digest('hex');

/** As on GitHub, the address needs no token and lasts a minute. */
export function logAddress(site: Site, { id }: CheckRun): string {
  const expires = String(Date.now() + LINK_MS);
  return `${site.origin}/github/_logs/${id}/${expires}/${signature(site, String(id), expires)}`;
}

export function logDownloads(site: Site): Router {
  return Router().get('/_logs/:id/:expires/:signed', ({ params: { id, expires, signed } }, response) => {
    const run = site.store.state.repos.flatMap(({ checkRuns = [] }) => checkRuns).find((run) => String(run.id) === id);
    const isValid = signed === signature(site, id, expires) && Number(expires) > Date.now();
    if (!run || !isValid) return void response.status(403).type('text/plain').send('The signature is not valid.');
    response.type('text/plain').send(jobLog(run));
  });
}

/** A runner starts with a byte order mark, stamps each line, and goes on writing after the step that failed. */
function jobLog(run: CheckRun): string {
  const lines = [
    `##[group]Run ${run.name}`,
    '##[endgroup]',
    ...(run.log ?? 'The playground runs no code here.').replace(/\n$/, '').split('\n'),
    ...(hasPassed(run) ? [] : ['##[error]Process completed with exit code 1.']),
    'Post job cleanup.',
    'Cleaning up orphan processes',
  ];
  return `\uFEFF${lines.map((line) => `${run.startedAt.replace('Z', '.0000000Z')} ${line}\n`).join('')}`;
}
