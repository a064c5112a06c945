import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import express from 'express';
import { createGitHub, githubEnvironment } from '../../services/playground/src/github/index.js';

/** The playground's GitHub alone, on a free port. A folder that it made itself goes when it stops. */
export async function startLocalGitHub(options: { dir?: string; webhookUrl?: string; onChange?: () => void } = {}) {
  const dir = options.dir ?? mkdtempSync(join(tmpdir(), 'github-'));
  const app = express();
  const server = createServer(app).listen(0, '127.0.0.1');
  // An idle connection must not time out just as it is used again.
  server.keepAliveTimeout = 0;
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const github = await createGitHub({ ...options, dir, origin });
  app.use(github.router);

  return {
    origin,
    environment: githubEnvironment({ dir, origin }),
    /** Calls a route under /control/github: a POST when there is a body. Throws on a refusal. */
    async control(path: string, body?: object) {
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      const response = await fetch(`${origin}/control/github${path}`, body && post);
      const answer = await response.json();
      if (!response.ok) throw new Error(`${response.status} ${answer.error}`);
      return answer;
    },
    async stop() {
      server.close();
      server.closeAllConnections();
      await github.close();
      if (!options.dir) rmSync(dir, { recursive: true, force: true });
    },
  };
}
