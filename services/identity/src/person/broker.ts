import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#contracts';
import { EventStore, Secrets } from '#eventing';
import { KeyedQueue, Settings } from '#platform';
import { EndGrant } from './commands.js';
import { DEADLINE_MS, GitHubSignIn } from './github-sign-in.js';
import { Grant, grantName, type Tokens } from './grant.js';
import { person } from './person.js';

const HOUR_MS = 60 * 60 * 1000;
const LEAST_LIFE_MS = 2 * HOUR_MS;
/** What a borrower is told of a token that never expires, so that it asks again. */
const NOMINAL_LIFE_MS = 8 * HOUR_MS;
/** Longer than a refresh can take, so that only the claim of a process that died runs out. */
const CLAIM_MS = 2 * DEADLINE_MS;
const LOOK_AGAIN_MS = 100;
const SAVE_TRIES = 10;

const SPENT = ['bad_refresh_token', 'invalid_grant'];

const lastsLongEnough = ({ expiresAt = Infinity }: Tokens): boolean => expiresAt - Date.now() > LEAST_LIFE_MS;

/** Keeps people's GitHub tokens. A refresh token never leaves it. */
@Injectable()
export class Broker {
  private readonly people = new KeyedQueue();

  constructor(
    private readonly store: EventStore,
    private readonly secrets: Secrets,
    private readonly github: GitHubSignIn,
    private readonly settings: Settings,
  ) {}

  async borrow(personId: string): Promise<{ token: string; expiresAt: string }> {
    const tokens = await this.tokensOf(personId, lastsLongEnough);
    if (!tokens) {
      throw new Refusal('sign-in-again', 'Your GitHub sign-in has ended. Sign in again from my Home tab.');
    }
    if (!lastsLongEnough(tokens)) throw new Error('GitHub renewed the token for less than two hours');
    const expiresAt = new Date(tokens.expiresAt ?? Date.now() + NOMINAL_LIFE_MS).toISOString();
    return { token: tokens.access, expiresAt };
  }

  /** Asks GitHub whether the person's sign-in still stands, and signs them out if it does not. */
  async isStillSignedIn(personId: string): Promise<boolean> {
    const current = await this.tokensOf(personId, () => true);
    if (!current) return false;
    if (await this.github.accountOf(current.access)) return true;
    // It may only have expired, or just been replaced.
    return Boolean(await this.tokensOf(personId, ({ access }) => access !== current.access));
  }

  /** The stored tokens if they will do, else new ones. Gives nothing once the person is signed out. */
  private tokensOf(personId: string, willDo: (tokens: Tokens) => boolean): Promise<Tokens | undefined> {
    return this.people.run(personId, async () => {
      for (let renewed = false; ;) {
        const { github, grantId } = (await this.store.load(person, personId)) ?? {};
        if (!github) return undefined;
        const name = grantId && grantName(personId, grantId);
        const { value, revision } = name ? await this.secrets.read(name, Grant) : { revision: 0 };
        const grant = value && !this.isOfReplacedApp(value) ? value : undefined;
        const isClaimed = (grant?.claimedUntil ?? 0) > Date.now();

        if (grant?.tokens && (renewed || (!isClaimed && willDo(grant.tokens)))) return grant.tokens;
        if (isClaimed) {
          await delay(LOOK_AGAIN_MS);
        } else if (!name || !grant?.tokens?.refresh) {
          await this.store.run(person, new EndGrant(personId, { grantId, cardId: randomUUID() }, randomUUID()));
        } else if (await this.secrets.swap(name, revision, { ...grant, claimedUntil: Date.now() + CLAIM_MS })) {
          renewed = await this.refresh(name, grant, grant.tokens.refresh);
        }
      }
    });
  }

  /** With no sign-in app set, nobody could sign in again, so no grant ends. */
  private isOfReplacedApp({ clientId }: Grant): boolean {
    const { signIn } = this.settings;
    return signIn !== undefined && signIn.clientId !== clientId;
  }

  /** Says whether there are new tokens. A refusal leaves the grant with none. */
  private async refresh(name: string, { clientId, tokens }: Grant, refreshToken: string): Promise<boolean> {
    const settle = (next?: Tokens): Promise<boolean> => this.save(name, refreshToken, { clientId, tokens: next });
    const answer = await this.github.refresh(clientId, refreshToken).catch(async (error: unknown) => {
      await settle(tokens);
      throw error;
    });
    if (!('error' in answer)) return settle(answer);

    // Signing in again mends a spent token, but not a fault in the app.
    const isFinal = SPENT.includes(answer.error);
    await settle(isFinal ? undefined : tokens);
    if (!isFinal) throw new Error(`GitHub did not renew the token (${answer.error})`);
    return false;
  }

  /** Writes only over the token that was spent: a late answer must not undo a newer one, or a disconnect. */
  private async save(name: string, spent: string, grant: Grant): Promise<boolean> {
    for (let failures = 0; ;) {
      try {
        const { value, revision } = await this.secrets.read(name, Grant);
        if (value?.tokens?.refresh !== spent) return false;
        if (await this.secrets.swap(name, revision, grant)) return true;
      } catch (error) {
        // The old tokens are dead by now, so giving up signs the person out.
        if (++failures === SAVE_TRIES) throw error;
        await delay(failures * LOOK_AGAIN_MS);
      }
    }
  }
}
