import { createHash } from 'node:crypto';
import type { RequestHandler, Response } from 'express';
import { z } from 'zod';
import { credentialOf } from '../auth.js';

const HOURLY = 5000;

export const limitSchema = z.strictObject({
  kind: z.enum(['primary', 'secondary']),
  seconds: z.int().min(0).max(3600),
});

/** Conditional requests, and the installations' rate limits, which hold only when a test asks for one. */
export class Quota {
  /** Installations' requests since the playground started. */
  readonly counts = { charged: 0, notModified: 0, limited: 0 };
  private limit?: { kind: 'primary' | 'secondary'; untilSecond: number };

  impose({ kind, seconds }: z.infer<typeof limitSchema>): void {
    this.limit = seconds ? { kind, untilSecond: Math.ceil(Date.now() / 1000) + seconds } : undefined;
  }

  readonly meter: RequestHandler = (request, response, next) => {
    const isMetered = credentialOf(request).startsWith('ghs_');
    if (isMetered && this.turnAway(response)) return;
    const send = response.json.bind(response);
    response.json = (body) => {
      const isRead = request.method === 'GET' && response.statusCode === 200;
      const etag = isRead && `W/"${createHash('sha256').update(JSON.stringify(body)).digest('hex')}"`;
      const isSame = etag === request.get('if-none-match');
      if (etag) response.set({ etag });
      if (isMetered) this.counts[isSame ? 'notModified' : 'charged']++;
      return isSame ? response.status(304).end() : send(body);
    };
    next();
  };

  private turnAway(response: Response): boolean {
    const now = Date.now() / 1000;
    const limit = this.limit && this.limit.untilSecond > now ? this.limit : undefined;
    const isSpent = limit?.kind === 'primary';
    response.set({
      'x-ratelimit-limit': HOURLY,
      'x-ratelimit-remaining': isSpent ? 0 : Math.max(1, HOURLY - this.counts.charged),
      'x-ratelimit-reset': isSpent ? limit.untilSecond : Math.ceil(now / 3600) * 3600,
    });
    if (!limit) return false;
    this.counts.limited++;
    if (!isSpent) response.set('retry-after', String(Math.ceil(limit.untilSecond - now)));
    response.status(403).json({
      message: isSpent ? 'API rate limit exceeded for installation.' : 'You have exceeded a secondary rate limit.',
    });
    return true;
  }
}
