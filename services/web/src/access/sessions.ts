import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Id } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { newToken, Settings, tokenKey } from '#platform';
import { sessionCookie, tokenIn } from './cookie.js';

const SESSION_SECONDS = 12 * 60 * 60;

const Session = z.object({ personId: Id, endsAt: z.number() });

type Request = Pick<IncomingMessage, 'headers'>;

/** A session says who a browser is. What they may see is asked afresh each time. */
@Injectable()
export class Sessions {
  private readonly sessions: Bucket<z.infer<typeof Session>>;
  private readonly publicUrl: string;

  constructor(buckets: Buckets, { publicUrl }: Settings) {
    this.sessions = buckets.open('web-sessions', Session, { ttlMs: SESSION_SECONDS * 1000 });
    this.publicUrl = publicUrl;
  }

  /** Gives the cookie to set. A browser that is already this person's keeps its token, which its open pages go by. */
  async begin(personId: string, request: Request): Promise<string> {
    const isTheirs = (await this.personOf(request)) === personId;
    if (!isTheirs) await this.end(request);
    const token = (isTheirs && tokenIn(this.publicUrl, request.headers.cookie)) || newToken();
    await this.sessions.put(tokenKey(token), { personId, endsAt: Date.now() + SESSION_SECONDS * 1000 });
    return sessionCookie(this.publicUrl, token, SESSION_SECONDS);
  }

  async personOf({ headers }: Request): Promise<string | undefined> {
    const token = tokenIn(this.publicUrl, headers.cookie);
    const session = token ? await this.sessions.get(tokenKey(token)) : undefined;
    return session && session.endsAt > Date.now() ? session.personId : undefined;
  }

  /** Gives the cookie that clears it. */
  async end({ headers }: Request): Promise<string> {
    const token = tokenIn(this.publicUrl, headers.cookie);
    if (token && (await this.sessions.get(tokenKey(token)))) await this.sessions.delete(tokenKey(token));
    return sessionCookie(this.publicUrl, '', 0);
  }
}
