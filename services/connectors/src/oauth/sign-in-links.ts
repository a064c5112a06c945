import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CONNECTOR_LINK_PATH, ConnectorRef, Id, Refusal, type Connector } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { newToken, Settings, tokenKey } from '#platform';

/** Longer than any link lives, so that a late visitor can be told what became of it. */
const KEEP_MS = 24 * 60 * 60_000;
/** How long someone has at the vendor's pages. */
const SIGN_IN_MS = 30 * 60_000;

const AGAIN = 'Get a new link from the Tools tab in Slack.';

const Link = ConnectorRef.extend({
  by: Id,
  credentialsId: Id,
  endsAt: z.number(),
  /** The one browser that it works in, once it has been used. */
  browser: z.string().optional(),
  done: z.boolean().optional(),
});
export type Link = z.infer<typeof Link>;

export interface Visit {
  browser: string;
  viewer?: string;
}

export const deadLink = (why: string): Refusal => new Refusal('dead-link', `${why} ${AGAIN}`);

/** Who a link, or the `state` of the sign-in that it began, is for. Both are kept only as hashes. */
@Injectable()
export class SignInLinks {
  private readonly links: Bucket<Link>;

  constructor(
    buckets: Buckets,
    private readonly settings: Settings,
  ) {
    this.links = buckets.open('connector-links', Link, { ttlMs: KEEP_MS });
  }

  async issue({ id: connectorId, workspaceId, credentialsId }: Connector, by: string): Promise<string> {
    const { publicUrl, linkSeconds } = this.settings;
    const token = newToken();
    const endsAt = Date.now() + linkSeconds * 1000;
    await this.links.put(linkKey(token), { workspaceId, connectorId, credentialsId, by, endsAt });
    return `${publicUrl}${CONNECTOR_LINK_PATH}#${token}`;
  }

  async find(token: string, visit: Visit): Promise<Link> {
    return usable(await this.links.get(linkKey(token)), visit, 'This link has been used.');
  }

  /** Of any number of browsers, one gets the link. */
  async claim(token: string, visit: Visit): Promise<Link> {
    const { revision } = await this.links.entry(linkKey(token));
    const link = { ...(await this.find(token, visit)), browser: visit.browser };
    return (await this.links.swap(linkKey(token), revision, link)) ? link : this.claim(token, visit);
  }

  /** Gives the `state` for the vendor to send back. */
  async beginSignIn(link: Link): Promise<string> {
    const state = newToken();
    await this.links.put(stateKey(state), { ...link, endsAt: Date.now() + SIGN_IN_MS });
    return state;
  }

  /** A code that another browser brings is someone else's, so it ends the sign-in: it must not work if handed on. */
  async findSignIn(state: string, visit: Visit): Promise<Link> {
    const link = await this.links.get(stateKey(state));
    if (link && !link.done && link.browser !== visit.browser)
      await this.links.put(stateKey(state), { ...link, endsAt: 0 });
    return usable(link, visit, 'This sign-in began in another browser, so nothing was connected.');
  }

  finishSignIn(state: string, link: Link): Promise<void> {
    return this.links.put(stateKey(state), { ...link, done: true });
  }
}

const linkKey = (token: string): string => `link.${tokenKey(token)}`;
const stateKey = (state: string): string => `state.${tokenKey(state)}`;

function usable(link: Link | undefined, { browser, viewer }: Visit, elsewhere: string): Link {
  if (!link) throw deadLink('This link is not valid.');
  if (link.browser && link.browser !== browser) throw deadLink(elsewhere);
  if (viewer && viewer !== link.by) throw deadLink('This link was made for someone else than this browser belongs to.');
  if (!link.done && link.endsAt <= Date.now()) throw deadLink('This link has expired.');
  return link;
}
