import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LOOPBACK } from '../system/ports.js';
import type { AppManifest } from './manifests.js';
import { codeIn } from './pasted.js';

export interface Callback {
  /** Sends the browser on to GitHub with the manifest. */
  link: string;
  /** The same page inside an address, for a browser that cannot reach this machine. */
  portableLink: string;
  code: Promise<string>;
  close(): void;
}

const attribute = (text: string): string => text.replace(/[&'<]/g, (character) => `&#${character.charCodeAt(0)};`);

/** GitHub takes a manifest only as a posted form. */
const formPage = (action: string, manifest: object): string =>
  `<form method=post action='${attribute(action)}'>` +
  `<input type=hidden name=manifest value='${attribute(JSON.stringify(manifest))}'>` +
  '<button>Continue to GitHub</button></form><script>document.forms[0].submit()</script>';

/** Listens on loopback for the browser that GitHub sends back with a code. */
export async function openCallback(newAppUrl: string, manifest: AppManifest, state: string): Promise<Callback> {
  const server = createServer();
  await once(server.listen(0, LOOPBACK), 'listening');
  const origin = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const page = formPage(`${newAppUrl}?state=${state}`, { ...manifest, redirect_url: `${origin}/callback` });

  const code = new Promise<string>((resolve) => {
    server.on('request', ({ url = '' }, response) => {
      const answer = (status: number, html: string): void =>
        void response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', connection: 'close' }).end(html);
      // The page holds the state, so only someone who has that already may read it.
      if (url === `/${state}`) return answer(200, page);
      if (!url.startsWith('/callback?')) return answer(404, 'Open the link that adjutant setup printed.');
      const found = codeIn(url, state);
      if ('problem' in found) return answer(400, found.problem);
      response.once('close', () => resolve(found.code));
      answer(200, 'GitHub has made the app. Close this tab and go back to the terminal.');
    });
  });
  return {
    link: `${origin}/${state}`,
    portableLink: `data:text/html,${encodeURIComponent(page)}`,
    code,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
