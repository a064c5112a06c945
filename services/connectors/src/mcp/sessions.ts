import { LRUCache } from 'lru-cache';
import type { Session } from './session.js';

const IDLE_MS = 5 * 60_000;

/** Keeps one idle session for each key, and ends those that it does not keep. */
export class Sessions {
  private readonly ending = new Set<Promise<void>>();
  private readonly idle = new LRUCache<string, Session>({
    max: 500,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    dispose: (session, _key, reason) => void (reason !== 'delete' && this.end(session)),
  });
  private closed = false;

  take(key: string): Session | undefined {
    const session = this.idle.get(key);
    this.idle.delete(key);
    return session;
  }

  giveBack(key: string, session: Session): void {
    if (this.closed || this.idle.has(key)) this.end(session);
    else this.idle.set(key, session);
  }

  end(session: Session): void {
    const ended: Promise<void> = session.end().finally(() => this.ending.delete(ended));
    this.ending.add(ended);
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const session of this.idle.values()) this.end(session);
    this.idle.clear();
    await Promise.all(this.ending);
  }
}
