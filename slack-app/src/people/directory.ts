import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { WebClient } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';
import type { Profile } from './admission.js';
import { profileFrom, strangerProfile } from './profile.js';

const CACHE = { max: 5000, ttl: 30_000, ignoreFetchAbort: true };
/** Short, because a click must be answered within three seconds and is never sent again. */
const RETRIES_MS = [100, 300];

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

  private async ask<T>(request: (client: WebClient) => Promise<T>, [wait, ...later] = RETRIES_MS): Promise<T> {
    try {
      return await this.slack.call(request);
    } catch (error) {
      if (wait === undefined || refusalOf(error)) throw error;
      await delay(wait);
      return this.ask(request, later);
    }
  }

  private async askProfile(user: string): Promise<Profile> {
    const home = await this.slack.identity();
    try {
      return profileFrom((await this.ask(({ users }) => users.info({ user }))).user, home);
    } catch (error) {
      if (['user_not_found', 'user_not_visible'].includes(refusalOf(error) ?? '')) return strangerProfile(user);
      throw error;
    }
  }

  private async askSharing(channel: string): Promise<boolean> {
    try {
      const reply = await this.ask(({ conversations }) => conversations.info({ channel }));
      const { is_ext_shared, is_pending_ext_shared } = Channel.parse(reply.channel);
      return Boolean(is_ext_shared || is_pending_ext_shared);
    } catch (error) {
      // The app cannot post in a channel that it cannot see, so its answer goes to the person's DM.
      if (refusalOf(error) === 'channel_not_found') return false;
      throw error;
    }
  }
}
