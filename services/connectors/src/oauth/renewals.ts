import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Connector } from '#contracts';
import { Locks } from '#eventing';
import type { Credential } from '../credentials/credential.js';
import { Credentials } from '../credentials/credentials.js';
import { credentialName } from '../credentials/names.js';
import { unless } from '../mcp/deadline.js';
import { mustReconnect, notConnected } from '../mcp/explain.js';
import { ConnectorFailure } from '../mcp/failure.js';
import { Authorities } from './authorities.js';
import { OAuthProblem } from './problem.js';

const DRAIN_MS = 3000;

/** Refresh tokens often work once, and a second use can end the sign-in. So one refresh runs at a time. */
@Injectable()
export class Renewals implements OnModuleDestroy {
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly credentials: Credentials,
    private readonly authorities: Authorities,
    private readonly locks: Locks,
  ) {}

  /** Gives what has taken the place of `stale`. A refresh that has begun outlives the signal, or its token would be lost. */
  renew(connector: Connector, personId: string, stale: Credential, signal: AbortSignal): Promise<Credential> {
    const work = async (): Promise<Credential> => {
      const stored = await this.credentials.read(connector, personId);
      const isUntouched = stored?.token === stale.token && stored.oauth?.renewAt === stale.oauth?.renewAt;
      if (isUntouched && (!stored.rejected || stale.rejected)) await this.refresh(connector, personId, stored);
      const current = await this.credentials.read(connector, personId);
      if (!current) throw notConnected(connector);
      if (current.rejected) throw mustReconnect(connector);
      return current;
    };
    const renewal = this.locks.hold(credentialName(connector, personId), work, signal);
    this.running.add(renewal);
    return renewal.finally(() => this.running.delete(renewal));
  }

  async onModuleDestroy(): Promise<void> {
    await unless(AbortSignal.timeout(DRAIN_MS), Promise.allSettled(this.running)).catch(() => undefined);
  }

  private async refresh(connector: Connector, personId: string, stored: Credential): Promise<void> {
    const { authority, refreshToken } = stored.oauth ?? {};
    if (!authority || !refreshToken) return;
    try {
      const granted = await this.authorities.refresh(connector, authority, refreshToken, stored.token);
      await this.credentials.amend(connector, personId, stored, { ...granted, rejected: false });
    } catch (error) {
      if (!(error instanceof OAuthProblem)) throw error;
      const isOver = error.code === 'invalid_grant' || (error.isAboutClient && authority.registered);
      if (isOver) return this.credentials.amend(connector, personId, stored, { rejected: true });
      const advice = error.isAboutClient ? " The workspace's owner should check its OAuth client and secret." : '';
      const message = `The sign-in to ${connector.title} could not be renewed. ${error.message}${advice}`;
      throw new ConnectorFailure(error.code ? 'refused' : 'unreachable', message);
    }
  }
}
