import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Id } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { ComputerProvider } from '../providers/provider.js';

const hashOf = (credential: string): string => createHash('sha256').update(credential).digest('hex');

/** A credential starts with its computer's id. Only the hash of each computer's newest is kept. */
@Injectable()
export class Credentials {
  private readonly hashes: Bucket<string>;

  constructor(
    buckets: Buckets,
    private readonly provider: ComputerProvider,
  ) {
    this.hashes = buckets.open('computer-credentials', z.string());
  }

  async issue(id: string): Promise<string> {
    const credential = `${id}.${randomBytes(32).toString('base64url')}`;
    await this.hashes.put(id, hashOf(credential));
    return credential;
  }

  async revoke(id: string): Promise<void> {
    if (await this.hashes.get(id)) await this.hashes.delete(id);
  }

  /** Whether the computer runs, and has a credential to reach the gateway with. */
  async areLive(id: string): Promise<boolean> {
    return (await this.provider.isRunning(id)) && (await this.hashes.get(id)) !== undefined;
  }

  async isNewest(id: string, credential: string): Promise<boolean> {
    return (await this.hashes.get(id)) === hashOf(credential);
  }

  async identify(credential: string): Promise<string | undefined> {
    const { data: id } = Id.safeParse(credential.split('.')[0]);
    if (!id || !(await this.isNewest(id, credential))) return undefined;
    return (await this.provider.isRunning(id)) ? id : undefined;
  }
}
