import { createPrivateKey } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { App } from '@octokit/app';
import type { Octokit } from '@octokit/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Refusal, Repo } from '#contracts';
import { OperatorError, Settings } from '#platform';
import { answered, parsed, type Answered } from './answers.js';
import { ifMissing, isFinal, isRefusal } from './failures.js';
import { octokitAt } from './octokit.js';
import { itemsOf, pagesOf } from './pages.js';

// Half a token's life, so one that is handed out lasts through a long fetch.
const TOKEN_CACHE_MS = 30 * 60 * 1000;
/** The key of the token that reads public repos. */
const PUBLIC = 'public';

const Installation = z.object({ id: z.number(), permissions: z.record(z.string(), z.string()) });
type Installation = z.infer<typeof Installation>;

const Installations = z.array(Installation.extend({ suspended_at: z.string().nullish() }));

const Account = z.object({ id: z.number(), login: z.string(), type: z.string() });

const RepoDetails = z.object({ full_name: Repo, private: z.boolean(), default_branch: z.string() });

const Minted = z.object({ token: z.string(), expires_at: z.string() });

type Purpose = 'api' | 'fetch' | 'push';
type Route = `${'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE'} ${string}`;
type Parameters = Record<string, unknown>;

interface Clients {
  app: App;
  /** Has no credentials of its own: each request brings its repo's token. */
  plain: Octokit;
  settings: NonNullable<Settings['github']>;
}

export const notInstalledOn = (repo: string): Refusal =>
  new Refusal('app-not-installed', `${repo} does not exist, or the GitHub App is not installed on it.`);

const headersOf = (token?: string): Record<string, string> => (token ? { authorization: `token ${token}` } : {});

export const mayChangeWorkflows = ({ permissions }: Installation): boolean => permissions.workflows === 'write';

/** The app's way to GitHub. Every token that can read code reaches one repo. */
@Injectable()
export class GitHubApi {
  private readonly configured?: Clients;
  private readonly tokens = new LRUCache<string, string>({ max: 1000, ttl: TOKEN_CACHE_MS });
  private knownSlug?: string;

  constructor({ github: settings }: Settings) {
    if (!settings) return;
    const Octokit = octokitAt(settings.apiUrl);
    const webhooks = settings.webhookSecret ? { secret: settings.webhookSecret } : undefined;
    const app = new App({ appId: settings.appId, privateKey: checkedKey(settings.privateKey), webhooks, Octokit });
    this.configured = { app, plain: new Octokit(), settings };
  }

  /** Calls a route below `/repos/OWNER/REPO`. A read is retried; a write that may have landed never is. */
  async call<T>(repo: string, route: Route, answer: z.ZodType<T>, parameters: Parameters = {}): Promise<T> {
    return (await this.request(repo, route, answer, parameters)).data;
  }

  /** Every page of a list below `/repos/OWNER/REPO`. `key` names the field of a list that comes inside an object. */
  async list<T>(
    repo: string,
    route: `GET ${string}`,
    item: z.ZodType<T>,
    parameters: Parameters = {},
    { key }: { key?: string } = {},
  ): Promise<T[]> {
    const items: T[] = [];
    const pages = pagesOf(
      (page) => this.request(repo, route, itemsOf(item, key), { ...parameters, ...page }),
      'number',
    );
    for await (const page of pages) items.push(...page);
    return items;
  }

  /** A GraphQL query with the repo's token. `answer` is held to the whole reply, `errors` included. */
  query<T>(repo: string, query: string, variables: Parameters, answer: z.ZodType<T>): Promise<T> {
    const url = `${this.clients.settings.apiUrl.replace(/\/api\/v3$/, '/api')}/graphql`;
    return this.withFreshToken(repo, async () => {
      const headers = headersOf(await this.token(repo, 'api'));
      return parsed(answer, this.clients.plain.request({ method: 'POST', url, headers, query, variables }), repo);
    });
  }

  /** Reads a route of the app's own, such as its webhook's deliveries. */
  readAsApp<T>(route: `GET ${string}`, answer: z.ZodType<T>, parameters: Parameters = {}): Promise<Answered<T>> {
    return answered(answer, this.clients.app.octokit.request(route, parameters));
  }

  private request<T>(repo: string, route: Route, answer: z.ZodType<T>, parameters: Parameters): Promise<Answered<T>> {
    const isRead = route.startsWith('GET');
    const url = route.replace(' ', ' /repos/{owner}/{repo}');
    return this.withFreshToken(repo, async () => {
      const headers = headersOf(await (isRead ? this.readingToken(repo, 'api') : this.token(repo, 'api')));
      const options = { ...parameters, ...partsOf(repo), headers, request: isRead ? {} : { retries: 0 } };
      return answered(answer, this.clients.plain.request(url, options), repo);
    });
  }

  private async withFreshToken<T>(repo: string, send: () => Promise<T>): Promise<T> {
    try {
      return await send();
    } catch (error) {
      if (!isRefusal(error, 'github-credentials')) throw error;
      // The tokens were revoked, as when the app is installed anew. A request that met a 401 did nothing.
      for (const purpose of ['api', 'fetch']) this.tokens.delete(`${purpose} ${repo}`);
      this.tokens.delete(PUBLIC);
      return send();
    }
  }

  /** A public repo needs no installation. Git fetches it with no token at all. */
  async readingToken(repo: string, purpose: 'api' | 'fetch'): Promise<string> {
    try {
      return await this.token(repo, purpose);
    } catch (error) {
      if (!isRefusal(error, 'app-not-installed') || !(await this.publicRepo(repo))) throw error;
      return purpose === 'api' ? this.publicToken() : '';
    }
  }

  async publicRepo(repo: string): Promise<z.infer<typeof RepoDetails> | undefined> {
    const ask = async (): Promise<z.infer<typeof RepoDetails>> => {
      const headers = headersOf(await this.publicToken());
      return parsed(
        RepoDetails,
        this.clients.plain.request('GET /repos/{owner}/{repo}', { ...partsOf(repo), headers }),
      );
    };
    const details = await ask()
      .catch((error: unknown) => {
        if (!isRefusal(error, 'github-credentials')) throw error;
        this.tokens.delete(PUBLIC);
        return ask();
      })
      .catch((error: unknown) => {
        // An Enterprise host may show nothing at all without a token.
        if (!(error instanceof Refusal)) throw error;
        return undefined;
      });
    return details?.private === false ? details : undefined;
  }

  /** Empty while the app is installed nowhere, when GitHub allows only sixty requests an hour. */
  private async publicToken(): Promise<string> {
    const cached = this.tokens.get(PUBLIC);
    if (cached) return cached;
    const token = await this.lookUpToken().catch((error: unknown) => {
      if (!isFinal(error)) throw error;
      return undefined;
    });
    if (token) this.tokens.set(PUBLIC, token);
    return token ?? '';
  }

  async token(repo: string, purpose: Purpose): Promise<string> {
    const key = `${purpose} ${repo}`;
    const cached = this.tokens.get(key);
    if (cached) return cached;
    const installation = await this.installation(repo);
    const { token } = await this.mint(repo, installation, {
      repositories: [partsOf(repo).repo],
      permissions: permissionsFor(purpose, installation),
    });
    if (purpose !== 'push') this.tokens.set(key, token);
    return token;
  }

  /** Any installation's, good only for metadata. There is none while the app is installed nowhere. */
  async lookUpToken(): Promise<string | undefined> {
    const installations = await parsed(Installations, this.clients.app.octokit.request('GET /app/installations'));
    const installation = installations.find(({ suspended_at }) => !suspended_at);
    return installation && (await this.mint(undefined, installation, { permissions: { metadata: 'read' } })).token;
  }

  mint(repo: string | undefined, { id }: Installation, scope: Parameters): Promise<z.infer<typeof Minted>> {
    const route = 'POST /app/installations/{installation_id}/access_tokens';
    return parsed(Minted, this.clients.app.octokit.request(route, { installation_id: id, ...scope }), repo);
  }

  findInstallation(repo: string): Promise<Installation | undefined> {
    const lookup = this.clients.app.octokit.request('GET /repos/{owner}/{repo}/installation', partsOf(repo));
    return parsed(Installation, lookup, repo).catch(ifMissing);
  }

  async installUrl(): Promise<string> {
    const { html_url } = await parsed(z.object({ html_url: z.url() }), this.clients.app.octokit.request('GET /app'));
    return `${html_url}/installations/new`;
  }

  async installation(repo: string): Promise<Installation> {
    const installation = await this.findInstallation(repo);
    if (installation) return installation;
    throw notInstalledOn(repo);
  }

  async account(username: string, token?: string): Promise<z.infer<typeof Account> | undefined> {
    const headers = headersOf(token);
    return parsed(Account, this.clients.plain.request('GET /users/{username}', { username, headers })).catch(ifMissing);
  }

  /** The name that people mention. The app's own login is this with `[bot]` after it. */
  async slug(): Promise<string> {
    this.knownSlug ??= (
      await parsed(z.object({ slug: z.string() }), this.clients.app.octokit.request('GET /app'))
    ).slug;
    return this.knownSlug;
  }

  gitUrl(repo: string): string {
    return `${this.clients.settings.url}/${repo}.git`;
  }

  async checkSignature(body: string, signature: string): Promise<void> {
    const { app, settings } = this.clients;
    if (!settings.webhookSecret) {
      throw new Refusal('bad-signature', 'No webhook is accepted until ADJUTANT_GITHUB_WEBHOOK_SECRET is set.');
    }
    if (!body || !signature || !(await app.webhooks.verify(body, signature))) {
      throw new Refusal('bad-signature', "The webhook's signature does not match its body.");
    }
  }

  private get clients(): Clients {
    if (this.configured) return this.configured;
    throw new Refusal(
      'github-credentials',
      'GitHub is not set up. Set ADJUTANT_GITHUB_APP_ID and ADJUTANT_GITHUB_PRIVATE_KEY.',
    );
  }
}

export function partsOf(fullName: string): { owner: string; repo: string } {
  const [owner = '', repo = ''] = fullName.split('/');
  return { owner, repo };
}

function permissionsFor(purpose: Purpose, installation: Installation): Record<string, 'read' | 'write'> | undefined {
  if (purpose === 'api') return undefined;
  if (purpose === 'fetch') return { contents: 'read' };
  return mayChangeWorkflows(installation) ? { contents: 'write', workflows: 'write' } : { contents: 'write' };
}

function checkedKey(setting: string): string {
  // Environment files often hold the key on one line.
  const key = setting.replaceAll('\\n', '\n');
  try {
    createPrivateKey(key);
    return key;
  } catch {
    throw new OperatorError("ADJUTANT_GITHUB_PRIVATE_KEY must be the whole text of the app's .pem file");
  }
}
