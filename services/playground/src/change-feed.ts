import type { RequestHandler, Response } from 'express';

type Source = 'slack' | 'github';

/** Server-sent events that say only which side changed; a listener then reads what it needs. */
export class ChangeFeed {
  readonly #listeners = new Set<Response>();
  readonly #due = new Set<Source>();

  readonly listen: RequestHandler = (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    // Anything may have changed while the listener was away.
    response.write('retry: 1000\ndata: slack\n\ndata: github\n\n');
    this.#listeners.add(response);
    response.on('close', () => this.#listeners.delete(response));
  };

  announce(source: Source): void {
    if (this.#due.has(source)) return;
    this.#due.add(source);
    setImmediate(() => {
      this.#due.delete(source);
      for (const listener of this.#listeners) listener.write(`data: ${source}\n\n`);
    });
  }
}
