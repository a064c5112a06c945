import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import type { PlaygroundClient } from './playground.js';
import { serve, startSite } from './site.js';

export const TICKETS_TOKEN = 'tkt-5f2c9a71d04be863';

/** Like acli, it signs in once and keeps the token in its home. */
const PROGRAM = `#!/bin/sh
call() { curl -sS --fail-with-body --noproxy '' -H "Authorization: $(cat "$HOME/token")" "$TICKETS_URL/$1"; }
case "$1 $2" in
  'auth login') cat >"$HOME/token"; call me ;;
  'issue list') call list ;;
  'issue token') cat "$HOME/token" ;;
  'issue watch') touch watching; exec sleep 600 ;;
  'issue create') call "create?title=$3" ;;
  *) echo 'No such command' >&2; exit 3 ;;
esac
`;

const definition = (title: string, command: string) => `
title: ${title}
description: The team's tickets.
fields:
  url: { label: Address, kind: url }
  token: { label: Token, kind: secret }
cli:
  command: ${command}
  env: { TICKETS_URL: '{{url}}', TICKETS_TOKEN: '{{token}}' }
  login: printf %s "$TICKETS_TOKEN" | ${command} auth login
  readOnly: [issue list, issue token, issue watch]
`;

/** A vendor on loopback, and a team's own folders for its tool. The checksum in Tampered's is not that of the download. */
export async function startTickets() {
  const created: string[] = [];
  const signedIn = (answer: (url: URL) => string) => (request, response) =>
    request.headers.authorization === TICKETS_TOKEN
      ? response.end(`${answer(new URL(request.url, 'http://site'))}\n`)
      : response.writeHead(401).end(`Unknown token ${request.headers.authorization}\n`);
  const site = await startSite({
    '/download': serve('text/plain', PROGRAM),
    '/me': signedIn(() => 'Ada'),
    '/list': signedIn(() => 'T-1 Broken footer\nT-2 Slow search'),
    '/create': signedIn(({ searchParams }) => `Made T-${2 + created.push(searchParams.get('title')!)}`),
  });
  const folder = await mkdtemp(join(tmpdir(), 'connections-'));
  for (const [title, published] of [
    ['Tickets', PROGRAM],
    ['Tampered', 'another program'],
  ]) {
    const name = title.toLowerCase();
    const sum = createHash('sha256').update(published).digest('hex');
    const files = {
      'connection.yaml': definition(title, name),
      'SKILL.md': 'List before you create.',
      'install.sh': `unset no_proxy NO_PROXY\ndownload ${site.url}/download ${sum} tool\ninstall tool "$BIN/${name}"`,
    };
    await mkdir(join(folder, name));
    for (const [file, text] of Object.entries(files)) await writeFile(join(folder, name, file), text);
  }
  return {
    url: site.url,
    created,
    env: { ADJUTANT_CONNECTIONS: folder, ADJUTANT_PRIVATE_HOSTS: '127.0.0.1' },
    count: (path: string) => site.requests.filter((request) => request.path === path).length,
    stop: () => rm(folder, { recursive: true }).finally(site.stop),
  };
}

/** As Ada, in App Home. */
export async function connectInSlack(playground: PlaygroundClient, title: string, values, verb = 'Connect') {
  const views = () => playground.views('ada');
  await playground.openHomeTab('ada', 'Tools');
  await playground.clickInView('ada', 'home', `${verb} ${title}`);
  await playground.waitForView('ada', 'modal');
  expect((await playground.submitModal('ada', values)).errors).toBeUndefined();
  // A slow save shows "One moment", and then that it is done.
  const over = ({ modal }) => !modal || modal.title.text === 'Done';
  await playground.waitFor('the form to be saved', views, over);
  while ((await views()).modal) await playground.closeModal('ada');
  await playground.waitFor(`${title} to be on`, views, ({ home }) => JSON.stringify(home).includes(`Edit ${title}`));
}
