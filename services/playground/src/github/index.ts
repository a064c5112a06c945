import { join, resolve } from 'node:path';
import { Router } from 'express';
import { copilotRouter, type Script } from '../copilot/index.js';
import { appPages } from './apps/pages.js';
import { logDownloads } from './checks/logs.js';
import { controlRoutes } from './control/index.js';
import { credentialsIn } from './credentials.js';
import { deliveryControls } from './delivery/control.js';
import { graphqlRoute } from './delivery/graphql.js';
import { Quota } from './delivery/quota.js';
import { injectFaults, type Fault } from './faults.js';
import { gitRoutes } from './git/smart-http.js';
import { devicePage } from './login/device-page.js';
import { oauthRoutes } from './login/oauth.js';
import { tokenPage } from './login/token-page.js';
import { mcpRoutes } from './mcp/index.js';
import { restRoutes } from './rest/index.js';
import { seedShop } from './seed.js';
import { Site } from './site.js';
import { Store } from './store.js';
import { Webhooks } from './webhooks.js';

export { githubEnvironment } from './credentials.js';

export interface GitHubOptions {
  dir: string;
  /** Where the router is served, such as `http://127.0.0.1:7401`. */
  origin: string;
  webhookUrl?: string;
  onChange?: () => void;
  /** What its Copilot answers, in place of the scripted model. */
  script?: Script;
  /** A new shop gets no devUrl, so its verifiers need no desktop. */
  testsOnly?: boolean;
}

export interface LocalGitHub {
  /** To be mounted at the root, before any body parser. */
  router: Router;
  close(): Promise<void>;
}

export async function createGitHub({ origin, webhookUrl, onChange, ...options }: GitHubOptions): Promise<LocalGitHub> {
  const dir = resolve(options.dir);
  const credentials = credentialsIn(dir);
  const store = new Store(join(dir, 'state.json'), onChange);
  const webhooks = new Webhooks(store, { origin, secret: credentials.webhookSecret, url: webhookUrl });
  const site = new Site(dir, origin, credentials, store, webhooks);
  await seedShop(site, options.testsOnly);
  site.checks.resume();

  const faults: Fault[] = [];
  const quota = new Quota();
  const router = Router()
    .use('/control/github', deliveryControls(store, quota), controlRoutes(site, faults))
    .use(copilotRouter(store, options.script))
    .use('/github', injectFaults(faults))
    .use('/github', appPages(site), logDownloads(site), tokenPage(site))
    .use('/github/mcp', mcpRoutes(site))
    .use('/github/login', oauthRoutes(site), devicePage(site))
    .use('/github/api', quota.meter)
    .use('/github/api/graphql', graphqlRoute(store))
    .use('/github/api/v3', restRoutes(site))
    .use('/github', gitRoutes(site))
    .get('/github/:owner/:repo/actions/runs/:id', ({ params }, response) =>
      response.redirect(`/#/github/${params.owner}/${params.repo}`),
    )
    .get(
      ['/github/:owner/:repo', '/github/:owner/:repo/pull/:number', '/github/:owner/:repo/issues/:number'],
      (request, response) => response.redirect(`/#${request.path}`),
    );
  return { router, close: () => site.close() };
}
