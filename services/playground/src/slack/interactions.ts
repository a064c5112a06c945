import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { HttpError } from '../http-error.js';
import type { AppLine } from './app-line.js';
import { APP, TEAM } from './directory.js';
import { refuse } from './slack-error.js';
import type { Failure } from './sockets.js';

const RESPONSE_MS = 30 * 60_000;
const RESPONSE_USES = 5;

export interface Clicked {
  user: string;
  channel: string;
  ts: string;
}

const failuresWithin = (ackMs: number): Record<Failure, string> => ({
  offline: 'No app is connected',
  closed: 'The app disconnected before it acknowledged this',
  timeout: `The app did not acknowledge this within ${ackMs / 1000} seconds`,
  http_timeout: `The app did not answer this within ${ackMs / 1000} seconds`,
  http_error: 'The app answered this with an error',
  connection_failed: "Nothing answered at the app's request URL",
});

/** Clicks and modal submissions, and the short-lived rights that they give the app. */
export class Interactions {
  readonly #triggers = new LRUCache<string, { user: string; expiresAt: number; used: boolean }>({ max: 1000 });
  readonly #responses = new LRUCache<string, Clicked & { expiresAt: number; uses: number }>({ max: 1000 });

  constructor(
    private readonly line: AppLine,
    private readonly origin: string,
    private readonly ackMs: number,
  ) {}

  /** Resolves to what the app put in its ack. */
  async send(user: string, payload: { type: string } & Record<string, unknown>): Promise<unknown> {
    const trigger_id = randomUUID();
    this.#triggers.set(trigger_id, { user, expiresAt: Date.now() + this.ackMs, used: false });
    const outcome = await this.line.send(
      {
        envelope_id: randomUUID(),
        type: 'interactive',
        accepts_response_payload: payload.type === 'view_submission',
        payload: {
          ...payload,
          user: { id: user, username: user, name: user, team_id: TEAM.id },
          team: TEAM,
          api_app_id: APP.id,
          enterprise: null,
          is_enterprise_install: false,
          trigger_id,
        },
      },
      this.ackMs,
    );
    if (outcome.acked) return outcome.payload;
    throw new HttpError(503, `${failuresWithin(this.ackMs)[outcome.why]}. Slack does not retry a click, so try again.`);
  }

  /** Gives the person whose click made the trigger. */
  spendTrigger(id: string): string {
    const trigger = this.#triggers.get(id) ?? refuse('invalid_trigger_id');
    if (trigger.used) refuse('exchanged_trigger_id');
    if (trigger.expiresAt <= Date.now()) refuse('expired_trigger_id');
    trigger.used = true;
    return trigger.user;
  }

  issueResponseUrl(clicked: Clicked): string {
    const id = randomUUID();
    this.#responses.set(id, { ...clicked, expiresAt: Date.now() + RESPONSE_MS, uses: 0 });
    return `${this.origin}/slack/responses/${id}`;
  }

  spendResponse(id: string): Clicked {
    const response = this.#responses.get(id);
    if (!response || response.expiresAt <= Date.now()) refuse('expired_url');
    if (++response.uses > RESPONSE_USES) refuse('used_url');
    return response;
  }
}
