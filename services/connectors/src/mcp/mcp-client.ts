import type { ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { idFrom, isTooDeep, TOO_DEEP, type Connector } from '#contracts';
import { headersFor, secretsOf, type Credential } from '../credentials/credential.js';
import { Credentials } from '../credentials/credentials.js';
import { Renewals } from '../oauth/renewals.js';
import { isDue } from '../oauth/tokens.js';
import { resultOf, ToolPage, toolsOf, type McpResult, type McpTool } from './answers.js';
import { unless, withDeadline } from './deadline.js';
import { explain, isSessionLost, isUnauthorized, mustReconnect, notConnected } from './explain.js';
import { ConnectorFailure } from './failure.js';
import { Http } from './http.js';
import { scrub } from './scrub.js';
import { Session } from './session.js';
import { Sessions } from './sessions.js';

export type { McpResult, McpTool };

const LIST_MS = 10_000;
const CALL_MS = 40_000;
const KEEP_TOOLS_MS = 10 * 60_000;
/** So that a server that hangs holds up one turn's start, and not each one's. */
const KEEP_TIMEOUT_MS = 30_000;
const MAX_TOOLS = 1000;
const MAX_PAGES = 50;

type Ask = (request: ClientRequest) => Promise<unknown>;

/** One listing or call, through all its attempts. */
interface Errand {
  connector: Connector;
  personId: string;
  credential?: Credential;
  signal: AbortSignal;
  /** Every one that the server has been shown. */
  secrets: string[];
  /** A tool's call is out, and has not been turned away. */
  sent: boolean;
}

/**
 * Speaks to connectors' servers with a member's or the workspace's credential. The caller decides whether that member
 * may. What goes wrong with a server or a credential is thrown as a `ConnectorFailure`.
 */
@Injectable()
export class McpClient implements OnModuleDestroy {
  private readonly sessions = new Sessions();
  private readonly listings = new LRUCache<string, Promise<McpTool[]>>({ max: 500, ttl: KEEP_TOOLS_MS });

  constructor(
    private readonly credentials: Credentials,
    private readonly renewals: Renewals,
    private readonly http: Http,
  ) {}

  /** `fresh` goes past the cache, and gives a sign-in that has ended another try. */
  async listTools(
    connector: Connector,
    personId: string,
    { timeoutMs = LIST_MS, fresh = false } = {},
  ): Promise<McpTool[]> {
    const credential = await this.credentialFor(connector, personId, fresh);
    const key = idFrom(connector.id, connector.url, connector.header ?? '', credential?.id ?? '');
    const known = fresh ? undefined : this.listings.get(key);
    if (known) {
      // It may still be on its way, for a caller with more patience.
      return withDeadline(timeoutMs, (signal) => unless(signal, known)).catch((error: unknown) => {
        throw explain(connector, error, false, []);
      });
    }
    const listing = this.run({ connector, personId, credential }, timeoutMs, listAll);
    this.listings.set(key, listing);
    listing.catch((error: unknown) => {
      if (this.listings.get(key) !== listing) return;
      this.listings.delete(key);
      if (error instanceof ConnectorFailure && error.kind === 'timeout') {
        this.listings.set(key, listing, { ttl: KEEP_TIMEOUT_MS });
      }
    });
    return listing;
  }

  /** The call is sent again only after the server turned it away unrun, for its session or its token. */
  async callTool(
    connector: Connector,
    personId: string,
    params: { name: string; arguments?: Record<string, unknown> },
    { timeoutMs = CALL_MS } = {},
  ): Promise<McpResult> {
    const credential = await this.credentialFor(connector, personId, false);
    return this.run({ connector, personId, credential }, timeoutMs, async (ask) =>
      resultOf(await ask({ method: 'tools/call', params: { name: params.name, arguments: params.arguments ?? {} } })),
    );
  }

  onModuleDestroy(): Promise<void> {
    return this.sessions.close();
  }

  private async credentialFor(connector: Connector, personId: string, retry: boolean): Promise<Credential | undefined> {
    const credential = await this.credentials.read(connector, personId);
    if (!credential && connector.auth !== 'none') throw notConnected(connector);
    if (credential?.oauth && credential.rejected && !retry) throw mustReconnect(connector);
    return credential;
  }

  private run<T>(
    who: Pick<Errand, 'connector' | 'personId' | 'credential'>,
    timeoutMs: number,
    work: (ask: Ask) => Promise<T>,
  ): Promise<T> {
    return withDeadline(timeoutMs, (signal) => {
      const errand: Errand = { ...who, signal, secrets: [], sent: false };
      return this.withCredential(errand, work).catch((error: unknown) => {
        throw explain(who.connector, error, errand.sent, errand.secrets);
      });
    });
  }

  private async withCredential<T>(errand: Errand, work: (ask: Ask) => Promise<T>): Promise<T> {
    const { connector, personId, signal } = errand;
    let renew = isDue(errand.credential, Date.now());
    for (;;) {
      if (renew && errand.credential) {
        errand.secrets.push(errand.credential.token);
        errand.credential = await unless(signal, this.renewals.renew(connector, personId, errand.credential, signal));
      }
      const { credential } = errand;
      try {
        const result = await this.inSession(errand, work);
        // The answer matters more than the note, which the next call can make.
        if (credential?.rejected) {
          await this.credentials.amend(connector, personId, credential, { rejected: false }).catch(() => undefined);
        }
        return result;
      } catch (error) {
        if (!isUnauthorized(error)) throw error;
        errand.sent = false;
      }
      renew = !renew && Boolean(credential?.oauth?.refreshToken);
      if (renew) continue;
      if (credential) await this.credentials.amend(connector, personId, credential, { rejected: true });
      throw mustReconnect(connector);
    }
  }

  private async inSession<T>(errand: Errand, work: (ask: Ask) => Promise<T>, isRetry = false): Promise<T> {
    const { connector, personId, credential, signal, secrets } = errand;
    const key = idFrom(connector.id, connector.url, personId, credential?.id ?? '');
    signal.throwIfAborted();
    const kept = isRetry ? undefined : this.sessions.take(key);
    const session = kept ?? new Session(connector.url, this.http.fetch);
    if (credential) {
      session.headers = headersFor(connector, credential.token);
      secrets.push(...secretsOf(credential.token));
    }
    try {
      if (!kept) await session.open(signal);
      const result = await work(async (request) => {
        errand.sent = request.method === 'tools/call';
        const answer = await session.request(request, signal);
        if (!isTooDeep(answer)) return scrub(answer, secrets);
        throw new ConnectorFailure('bad-answer', `${connector.name}'s answer was not read. ${TOO_DEEP}`, errand.sent);
      });
      this.sessions.giveBack(key, session);
      return result;
    } catch (error) {
      const isLost = session.hasId && isSessionLost(error);
      this.sessions.end(session);
      if (!isLost || isRetry) throw error;
      errand.sent = false;
      return this.inSession(errand, work, true);
    }
  }
}

async function listAll(ask: Ask): Promise<McpTool[]> {
  const listed: unknown[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && listed.length < MAX_TOOLS; pages++) {
    const page = ToolPage.parse(await ask({ method: 'tools/list', params: cursor ? { cursor } : {} }));
    listed.push(...page.tools.slice(0, MAX_TOOLS - listed.length));
    if (!page.nextCursor) break;
    cursor = page.nextCursor;
  }
  return toolsOf(listed);
}
