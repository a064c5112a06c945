import { createHmac, randomUUID } from 'node:crypto';
import { nodeId } from './rest/links.js';
import { Shapes, type Json } from './rest/shapes.js';
import { timestamp, type Delivery, type Repo, type Store } from './store.js';

const DEADLINE_MS = 10_000;

type Fields = Json & { action?: string; comment?: Json };

/** Sends webhooks. Like GitHub, it tries once and never again unless asked. */
export class Webhooks {
  private readonly closing = new AbortController();
  private readonly sending = new Set<Promise<number>>();

  constructor(
    private readonly store: Store,
    private readonly options: { origin: string; secret: string; url?: string },
  ) {}

  get url(): string | undefined {
    return this.store.state.webhook === 'off' ? undefined : this.options.url;
  }

  /** `fields` are those that differ from one kind of event to the next. */
  announce(repo: Repo, event: string, sender: string, fields: Fields): void {
    if (!this.url || repo.lacksApp) return;
    const shapes = new Shapes(this.options.origin);
    const payload = JSON.stringify({
      repository: shapes.repo(repo),
      sender: shapes.user(sender),
      installation: { id: repo.installationId, node_id: nodeId('IntegrationInstallation', repo.installationId) },
      ...fields,
    });
    const comment = fields.comment?.id as number | undefined;
    const delivery: Delivery = { id: randomUUID(), event, comment, action: fields.action, payload, attempts: [] };
    this.store.state.deliveries.push(delivery);
    this.store.save();
    void this.deliver(delivery);
  }

  /** Gives the receiver's HTTP status, or 0 if it did not answer in time. */
  deliver(delivery: Delivery): Promise<number> {
    const attempt = this.post(delivery).then((status) => {
      (delivery.stamps ??= []).push({ index: delivery.attempts.length, serial: this.store.nextId(), at: timestamp() });
      delivery.attempts.push(status);
      this.store.save();
      this.sending.delete(attempt);
      return status;
    });
    this.sending.add(attempt);
    return attempt;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.sending);
  }

  private async post({ id, event = 'issue_comment', payload }: Delivery): Promise<number> {
    const { url, secret } = this.options;
    if (!url || this.store.state.webhook === 'down') return 0;
    const late = new AbortController();
    const deadline = setTimeout(() => late.abort(), DEADLINE_MS);
    try {
      const response = await fetch(url, {
        method: 'POST',
        body: payload,
        redirect: 'manual',
        signal: AbortSignal.any([this.closing.signal, late.signal]),
        headers: {
          'content-type': 'application/json',
          'x-github-event': event,
          'x-github-delivery': id,
          'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(payload).digest('hex')}`,
        },
      });
      await response.body?.cancel();
      return response.status;
    } catch {
      return 0;
    } finally {
      clearTimeout(deadline);
    }
  }
}
