import { Injectable } from '@nestjs/common';
import { SignIn, type SignInFailure } from '#contracts';
import { EventStore, Secrets } from '#eventing';
import { KeyedQueue, logger, messageOf, Settings } from '#platform';
import { IdentityRows } from '../identity.rows.js';
import { Broker } from './broker.js';
import { FailSignIn, IssueCode, SlowPolling } from './commands.js';
import { GitHubSignIn } from './github-sign-in.js';
import { Grant, grantName, type Tokens } from './grant.js';
import { person, type Attempt } from './person.js';
import { PersonRow, SignInRow } from './person.rows.js';

const log = logger('sign-in');

const SLOW_DOWN_SECONDS = 5;

const FAILURES = new Map<string, SignInFailure>([
  ['expired_token', 'expired'],
  ['incorrect_device_code', 'expired'],
  ['access_denied', 'denied'],
  ['device_flow_disabled', 'device-flow-off'],
  ['incorrect_client_credentials', 'wrong-client-id'],
  ['Not Found', 'wrong-client-id'],
]);

type Waiting = Required<Attempt> & { personId: string };

/** Takes each attempt from its code to its end. All that it must remember is in events and in the sealed grant. */
@Injectable()
export class DeviceFlow {
  /** By attempt. After a restart each waits a whole interval, so GitHub is never asked early. */
  private askedAt = new Map<string, number>();
  private readonly accounts = new KeyedQueue();

  constructor(
    private readonly store: EventStore,
    private readonly secrets: Secrets,
    private readonly rows: IdentityRows,
    private readonly github: GitHubSignIn,
    private readonly broker: Broker,
    private readonly settings: Settings,
  ) {}

  /** The person is watching, so a failure is shown at once, with a button, and not retried. */
  async issueCode(personId: string, attemptId: string): Promise<void> {
    const attempt = (await this.store.load(person, personId))?.attempt;
    if (attempt?.attemptId !== attemptId || attempt.code) return;
    const { signIn } = this.settings;
    if (!signIn) return this.fail({ personId, attemptId }, 'not-set-up');
    const answer = await this.github.requestCode().catch((error: unknown) => ({ error: messageOf(error) }));
    if ('error' in answer) {
      log.warn(`GitHub gave no sign-in code: ${answer.error}`);
      return this.fail({ personId, attemptId }, FAILURES.get(answer.error) ?? 'unreachable');
    }
    const { code, ...polling } = answer;
    await this.secrets.put(grantName(personId, attemptId), { clientId: signIn.clientId, code } satisfies Grant);
    await this.store.run(person, new IssueCode(personId, { attemptId, ...polling }));
  }

  async pollAll(): Promise<void> {
    const waiting = await (await this.rows.current()).find(SignInRow);
    this.askedAt = new Map(waiting.map(({ attemptId }) => [attemptId, this.askedAt.get(attemptId) ?? Date.now()]));
    await Promise.all(waiting.map(({ id }) => this.pollIfDue(id)));
  }

  private async pollIfDue(personId: string): Promise<void> {
    const attempt = (await this.store.load(person, personId))?.attempt;
    if (!attempt?.code) return;
    const { attemptId, code } = attempt;
    if (Date.now() - (this.askedAt.get(attemptId) ?? Date.now()) < code.intervalSeconds * 1000) return;
    const waiting = { ...attempt, code, personId };
    const isOver = Date.parse(code.expiresAt) <= Date.now();
    try {
      await this.poll(waiting, isOver);
    } catch (error) {
      log.warn({ personId }, `A sign-in could not be checked: ${messageOf(error)}`);
      if (isOver) await this.fail(waiting, 'unreachable');
    } finally {
      this.askedAt.set(attemptId, Date.now());
    }
  }

  private async poll(waiting: Waiting, isOver: boolean): Promise<void> {
    const { personId, attemptId, code } = waiting;
    const name = grantName(personId, attemptId);
    const { value: grant, revision } = await this.secrets.read(name, Grant);
    if (grant?.tokens) return this.complete(waiting, grant.tokens);
    if (!grant?.code || isOver) return this.fail(waiting, 'expired');

    const answer = await this.github.exchange(grant.clientId, grant.code);
    if (!('error' in answer)) {
      // GitHub gives the tokens only once. If the attempt was cancelled meanwhile, they are not kept.
      const isSaved = await this.secrets.swap(name, revision, { clientId: grant.clientId, tokens: answer });
      if (isSaved) await this.complete(waiting, answer);
    } else if (answer.error === 'slow_down') {
      const intervalSeconds = Math.max(answer.interval ?? 0, code.intervalSeconds + SLOW_DOWN_SECONDS);
      await this.store.run(person, new SlowPolling(personId, { attemptId, intervalSeconds }));
    } else if (answer.error !== 'authorization_pending') {
      log.info({ personId }, `GitHub ended a sign-in: ${answer.error}`);
      await this.fail(waiting, FAILURES.get(answer.error) ?? 'unreachable');
    }
  }

  private async complete(waiting: Waiting, { access }: Tokens): Promise<void> {
    const { personId, attemptId } = waiting;
    const [github, plan] = await Promise.all([this.github.accountOf(access), this.github.planOf(access)]);
    if (!github) return this.fail(waiting, 'denied');
    // Only the timer's one process gets here, so this queue is what keeps an account to one person.
    await this.accounts.run(String(github.id), async () => {
      if (await this.isTaken(github.id, personId)) return this.fail(waiting, 'account-taken');
      await this.store.run(person, new SignIn(personId, { github, plan, attemptId }));
    });
  }

  /** Revoking the app on GitHub frees an account whose holder can no longer press Disconnect. */
  private async isTaken(githubId: number, personId: string): Promise<boolean> {
    const holder = await (await this.rows.current()).findOneBy(PersonRow, { githubId: String(githubId) });
    if (!holder || holder.id === personId) return false;
    const hasTokens = Boolean((await this.store.load(person, holder.id))?.grantId);
    return !hasTokens || this.broker.isStillSignedIn(holder.id);
  }

  private async fail(attempt: Pick<Waiting, 'personId' | 'attemptId'>, reason: SignInFailure): Promise<void> {
    await this.store.run(person, new FailSignIn(attempt.personId, { attemptId: attempt.attemptId, reason }));
  }
}
