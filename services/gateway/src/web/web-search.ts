import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { BorrowCopilotAccess, payerName, Refusal, SettleTerms, type CopilotPayer, type Turn } from '#contracts';
import { Context } from '#eventing';
import { logger, Settings } from '#platform';
import { copilotOffersSearch, searchCopilot } from './copilot-search.js';
import { searchService } from './search-service.js';

const log = logger('web');

const REMEMBER_MS = 15 * 60_000;

/** The operator's search service if there is one, or else that of the Copilot plan which pays for the turn. */
@Injectable()
export class WebSearch {
  private readonly offers = new LRUCache<string, Promise<boolean>>({ max: 1000, ttl: REMEMBER_MS });

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
  ) {}

  async isOffered(turn: Turn): Promise<boolean> {
    if (this.settings.search) return true;
    const { payer } = await this.context.send(new SettleTerms({ turn }));
    if (payer.kind === 'provider') return false;
    const name = payerName(payer);
    const known = this.offers.get(name);
    if (known) return known;
    const offer = this.ask(payer);
    this.offers.set(name, offer);
    return offer;
  }

  async search(turn: Turn, query: string): Promise<string> {
    if (this.settings.search) return searchService(this.settings.search, query);
    const { payer } = await this.context.send(new SettleTerms({ turn }));
    if (payer.kind === 'provider') throw new Refusal('no-web-search', 'No web search is set up here.');
    return searchCopilot(await this.context.send(new BorrowCopilotAccess({ payer })), query);
  }

  private async ask(payer: CopilotPayer): Promise<boolean> {
    try {
      return await copilotOffersSearch(await this.context.send(new BorrowCopilotAccess({ payer })));
    } catch (error) {
      // Not the message, in which a server may quote the token.
      log.info({ code: (error as { code?: unknown }).code }, `No web search is on offer with ${payerName(payer)}`);
      return false;
    }
  }
}
