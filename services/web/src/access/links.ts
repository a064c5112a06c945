import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Id, Page } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { newToken, Settings, tokenKey } from '#platform';

/** Longer than any link lives, so that a late visitor can be told what became of it. */
const KEEP_MS = 24 * 60 * 60_000;

const Link = z.object({ personId: Id, page: Page, endsAt: z.number(), used: z.boolean() });
export type Link = z.infer<typeof Link>;

@Injectable()
export class Links {
  private readonly links: Bucket<Link>;

  constructor(
    buckets: Buckets,
    private readonly settings: Settings,
  ) {
    this.links = buckets.open('web-links', Link, { ttlMs: KEEP_MS });
  }

  /** The token is the URL's fragment, which a browser puts in no request and no Referer. */
  async issue(personId: string, page: Page): Promise<string> {
    const { publicUrl, linkSeconds } = this.settings;
    const token = newToken();
    await this.links.put(tokenKey(token), { personId, page, endsAt: Date.now() + linkSeconds * 1000, used: false });
    return `${publicUrl}/open#${token}`;
  }

  find(token: string): Promise<Link | undefined> {
    return this.links.get(tokenKey(token));
  }

  /** Of any number of callers, at most one gets `spent`. */
  async spend(token: string): Promise<'spent' | 'used' | 'expired'> {
    const { value: link, revision } = await this.links.entry(tokenKey(token));
    if (link?.used) return 'used';
    if (!link || link.endsAt <= Date.now()) return 'expired';
    return (await this.links.swap(tokenKey(token), revision, { ...link, used: true })) ? 'spent' : 'used';
  }
}
