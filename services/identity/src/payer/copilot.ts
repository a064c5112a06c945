import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { BorrowAccessToken, idFrom, MintCopilotToken, payerName, Refusal, ReportRefusedToken } from '#contracts';
import type { CopilotAccess, CopilotPayer, OfferedModel } from '#contracts';
import { Bus } from '#eventing';
import { KeyedQueue, messageOf, Settings } from '#platform';
import { Catalogue, FREE_PLAN, offeredIn } from './catalogue.js';

type Seat = Extract<CopilotPayer, { kind: 'seat' }>;

const CACHE_MS = 5 * 60_000;
const RENEW_AHEAD_MS = 10 * 60_000;
const DEADLINE_MS = 15_000;

const CopilotUser = z.object({
  copilot_plan: z.string().optional(),
  access_type_sku: z.string().default(''),
  chat_enabled: z.boolean().default(true),
  endpoints: z.object({ api: z.url().optional() }).optional(),
});

/** Copilot as a seat or an organisation sees it: a working token, its address and its models. */
@Injectable()
export class Copilot {
  /** By a digest of the token. */
  private readonly seats = new LRUCache<string, Omit<CopilotAccess, 'token'>>({ max: 1000, ttl: CACHE_MS });
  private readonly offers = new LRUCache<string, OfferedModel[]>({ max: 1000, ttl: CACHE_MS });
  /** By repo. */
  private readonly minted = new LRUCache<string, { token: string; expiresAt: string }>({ max: 1000 });
  private readonly minting = new KeyedQueue();

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  /** `refused` is a token that has just been turned down. */
  async access(payer: CopilotPayer, refused?: string): Promise<CopilotAccess> {
    if (payer.kind === 'seat') return this.seatAccess(payer, refused);
    return { token: await this.installationToken(payer.repo, refused), apiUrl: this.address(), plan: 'business' };
  }

  async models(payer: CopilotPayer, refused?: string): Promise<OfferedModel[]> {
    const { token, apiUrl, plan } = await this.access(payer, refused);
    const cached = this.offers.get(idFrom(token, plan));
    if (cached) return cached;
    const answer = await get(`${apiUrl}/models`, token, { 'copilot-integration-id': 'copilot-sdk' });
    if (answer.status === 401 && !refused) return this.models(payer, token);
    if (answer.status === 401 || answer.status === 403) {
      throw new Refusal('copilot-refused', `Copilot does not accept ${payerName(payer)} (HTTP ${answer.status}).`);
    }
    const models = offeredIn(bodyOf(Catalogue, answer, "Copilot's list of models"), plan);
    this.offers.set(idFrom(token, plan), models);
    return models;
  }

  private async seatAccess(seat: Seat, refused?: string): Promise<CopilotAccess> {
    const { personId, login } = seat;
    if (refused) {
      this.seats.delete(idFrom(refused));
      await this.bus.send(new ReportRefusedToken({ personId }));
    }
    const { token } = await this.bus.send(new BorrowAccessToken({ personId }));
    const known = this.seats.get(idFrom(token));
    if (known) return { token, ...known };

    const answer = await get(`${this.githubApiUrl}/copilot_internal/user`, token);
    if (answer.status === 401 && !refused) return this.seatAccess(seat, token);
    const user = [403, 404].includes(answer.status) ? undefined : bodyOf(CopilotUser, answer, "A seat's Copilot plan");
    if (!user?.copilot_plan || !user.chat_enabled || user.access_type_sku === 'no_access') {
      throw new Refusal(
        'no-copilot-plan',
        `The GitHub account ${login} has no Copilot plan. Get one at github.com/settings/copilot, or ask your workspace's owner to change who pays in App Home.`,
      );
    }
    const plan = user.access_type_sku === 'free_limited_copilot' ? FREE_PLAN : user.copilot_plan;
    const found = { apiUrl: this.address(user.endpoints?.api), plan };
    this.seats.set(idFrom(token), found);
    return { token, ...found };
  }

  /** Asked before every model call, so a turn of any length always has a token with time left. */
  private installationToken(repo: string, refused?: string): Promise<string> {
    return this.minting.run(repo, async () => {
      const held = this.minted.get(repo);
      if (held && held.token !== refused && Date.parse(held.expiresAt) - Date.now() > RENEW_AHEAD_MS) return held.token;
      this.minted.delete(repo);
      const fresh = await this.bus.send(new MintCopilotToken({ repo }));
      this.minted.set(repo, fresh);
      return fresh.token;
    });
  }

  /** A token from any other GitHub is never sent to the public Copilot. */
  private address(given?: string): string {
    const usual = this.githubApiUrl === 'https://api.github.com' ? 'https://api.githubcopilot.com' : undefined;
    const address = this.settings.copilotApiUrl ?? given?.replace(/\/+$/, '') ?? usual;
    if (address) return address;
    throw new Refusal(
      'no-copilot-address',
      "Copilot's address is not known for this GitHub. Set ADJUTANT_COPILOT_API_URL.",
    );
  }

  private get githubApiUrl(): string {
    const apiUrl = (this.settings.signIn ?? this.settings.github)?.apiUrl;
    if (apiUrl) return apiUrl;
    throw new Refusal(
      'no-model',
      'No model is configured. Run `adjutant setup` to use Copilot, or set ADJUTANT_MODEL_URL.',
    );
  }
}

interface Answer {
  status: number;
  body: unknown;
}

async function get(url: string, token: string, headers: Record<string, string> = {}): Promise<Answer> {
  const answer = await fetch(url, {
    headers: { ...headers, authorization: `Bearer ${token}`, accept: 'application/json', 'user-agent': 'adjutant' },
    redirect: 'error',
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((error: Error) => {
    throw new Error(`${new URL(url).host} cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  return { status: answer.status, body: await answer.json().catch(() => undefined) };
}

function bodyOf<T>(schema: z.ZodType<T>, { status, body }: Answer, what: string): T {
  const parsed = schema.safeParse(body);
  if (status === 200 && parsed.success) return parsed.data;
  throw new Error(`${what} could not be read (HTTP ${status}).`);
}
