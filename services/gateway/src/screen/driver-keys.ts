import { randomBytes } from 'node:crypto';
import type { Writable } from 'node:stream';
import { Injectable } from '@nestjs/common';

/** A driver's browser has the web with no turn running. The key opens only the proxy, and lives only in this process. */
@Injectable()
export class DriverKeys {
  private readonly opened = new Map<string, Set<Writable>>();

  issue(): string {
    const key = randomBytes(32).toString('hex');
    this.opened.set(key, new Set());
    return key;
  }

  /** What a key has opened does not outlast the key. */
  revoke(key: string): void {
    for (const stream of this.opened.get(key) ?? []) stream.destroy();
    this.opened.delete(key);
  }

  /** Whether the key is a driver's. If so, `stream` closes when they stop driving. */
  admits(key: string | undefined, stream: Writable): boolean {
    const streams = key ? this.opened.get(key) : undefined;
    streams?.add(stream.once('close', () => streams.delete(stream)));
    return streams !== undefined;
  }
}
