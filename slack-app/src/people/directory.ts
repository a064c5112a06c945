import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';
import type { Profile } from './admission.js';
import { profileFrom, strangerProfile } from './profile.js';

const CACHE = { max: 5000, ttl: 30_000, ignoreFetchAbort: true };

const Channel = z.object({ is_ext_shared: z.boolean().optional(), is_pending_ext_shared: z.boolean().optional() });

/** What Slack says of people and channels, remembered briefly. A failure is thrown, and is not remembered. */
@Injectable()
export class Directory {
  private readonly profiles = new LRUCache<string, Profile>({ ...CACHE, fetchMethod: (id) => this.askProfile(id) });
  private readonly sharing = new LRUCache<string, boolean>({ ...CACHE, fetchMethod: (id) => this.askSharing(id) });

  constructor(private readonly slack: Slack) {}

  profile(user: string): Promise<Profile> {
    return this.profiles.forceFetch(user);
  }

  /** With another organisation, or about to be. */
  isShared(channel: string): Promise<boolean> {
    return this.sharing.forceFetch(channel);
  }

  forget(id: string): void {
    this.profiles.delete(id);
    this.sharing.delete(id);
  }

  private async askProfile(user: string): Promise<Profile> {
    const home = await this.slack.identity();
    try {
      return profileFrom((await this.slack.call(({ users }) => users.info({ user }))).user, home);
    } catch (error) {
      if (['user_not_found', 'user_not_visible'].includes(refusalOf(error) ?? '')) return strangerProfile(user);
      throw error;
    }
  }

  private async askSharing(channel: string): Promise<boolean> {
    const reply = await this.slack.call(({ conversations }) => conversations.info({ channel }));
    const { is_ext_shared, is_pending_ext_shared } = Channel.parse(reply.channel);
    return Boolean(is_ext_shared || is_pending_ext_shared);
  }
}
