import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  isPersonalAuth,
  NoteCredentialChange,
  Refusal,
  type Connector,
  type ConnectorAccess,
  type CredentialEvent,
} from '#contracts';
import { Bus, EventStore, Secrets } from '#eventing';
import { credentialChanges } from './changes.js';
import { Credential, stateOf } from './credential.js';
import { asMember } from './membership.js';
import { ALL_FOLDERS, clientSecretName, credentialName, holderOf } from './names.js';

/** What connectors' calls are made with. Where the workspace shares one secret, every member's id leads to it. */
@Injectable()
export class Credentials {
  constructor(
    private readonly secrets: Secrets,
    private readonly store: EventStore,
    private readonly bus: Bus,
  ) {}

  async read(connector: Connector, personId: string): Promise<Credential | undefined> {
    if (connector.auth === 'none') return undefined;
    return (await this.secrets.read(credentialName(connector, personId), Credential)).value;
  }

  /** Everyone who has a credential of their own. */
  async owners(): Promise<string[]> {
    return (await this.secrets.namesUnder(ALL_FOLDERS)).flatMap((name) => holderOf(name) ?? []);
  }

  async clientSecretOf(connector: Connector): Promise<string | undefined> {
    return connector.clientId && (await this.secrets.read(clientSecretName(connector), z.string())).value;
  }

  async accessOf(connector: Connector, personId: string): Promise<ConnectorAccess> {
    const [credential, clientSecret] = await Promise.all([
      this.read(connector, personId),
      this.clientSecretOf(connector),
    ]);
    return {
      connectorId: connector.id,
      state: stateOf(connector, credential),
      stored: Boolean(credential),
      hasClientSecret: connector.clientId ? Boolean(clientSecret) : undefined,
    };
  }

  async connect(connector: Connector, by: string, given: Pick<Credential, 'token' | 'oauth'>): Promise<void> {
    const credential: Credential = { ...given, id: randomUUID(), since: new Date().toISOString() };
    await this.keep(connector, by, credentialName(connector, by), credential);
    await this.note(connector, by, 'connected');
  }

  async setClientSecret(connector: Connector, by: string, secret?: string): Promise<void> {
    if (secret) await this.keep(connector, by, clientSecretName(connector), secret);
    else await this.secrets.delete(clientSecretName(connector));
    await this.note(connector, undefined, secret ? 'connected' : 'disconnected');
  }

  /** Gives what there was. */
  async drop(connector: Connector, personId: string): Promise<Credential | undefined> {
    const credential = await this.read(connector, personId);
    if (!credential) return undefined;
    await this.secrets.delete(credentialName(connector, personId));
    await this.note(connector, personId, 'disconnected');
    return credential;
  }

  /** Changes `seen` only while it is still what is stored, so late news of an old token never touches a new one. */
  async amend(connector: Connector, personId: string, seen: Credential, change: Partial<Credential>): Promise<void> {
    const name = credentialName(connector, personId);
    for (;;) {
      const { value: stored, revision } = await this.secrets.read(name, Credential);
      if (stored?.id !== seen.id || stored.token !== seen.token) return;
      const next = { ...stored, ...change };
      if (!(await this.secrets.swap(name, revision, next))) continue;
      if (Boolean(stored.rejected) === Boolean(next.rejected)) return;
      return this.note(connector, personId, next.rejected ? 'rejected' : 'connected');
    }
  }

  /** It looks again after the write, since a removal that came in between has had its clearing up already. */
  async keep(connector: Connector, by: string, name: string, value: unknown): Promise<void> {
    await this.secrets.put(name, value);
    try {
      const now = await asMember({ workspaceId: connector.workspaceId, connectorId: connector.id, by }, this.bus);
      if (now.connector.credentialsId === connector.credentialsId) return;
      throw new Refusal('connector-changed', `${connector.title} was changed meanwhile. Connect it again.`);
    } catch (error) {
      if (error instanceof Refusal) await this.secrets.delete(name);
      throw error;
    }
  }

  private async note(
    { id: connectorId, workspaceId, auth }: Connector,
    personId: string | undefined,
    change: CredentialEvent['data']['change'],
  ): Promise<void> {
    const data = { workspaceId, connectorId, personId: isPersonalAuth(auth) ? personId : undefined, change };
    await this.store.run(credentialChanges, new NoteCredentialChange(connectorId, data, randomUUID()));
  }
}
