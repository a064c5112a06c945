import { randomUUID } from 'node:crypto';
import type { ViewContent } from './block-kit/check.js';
import { APP, TEAM } from './directory.js';
import { refuse } from './slack-error.js';
import type { Table } from './table.js';

const MAX_MODALS = 3;

export type View = ViewContent & { id: string; hash: string; team_id: string; app_id: string; bot_id: string };

export interface PersonViews {
  user: string;
  home?: View;
  /** The last is on top. */
  modals: View[];
}

const stamp = (content: ViewContent, id = `V${randomUUID()}`): View => ({
  private_metadata: '',
  callback_id: '',
  ...content,
  id,
  hash: randomUUID(),
  team_id: TEAM.id,
  app_id: APP.id,
  bot_id: APP.botId,
});

function checkHash(view: View | undefined, hash?: string): void {
  if (hash && hash !== view?.hash) refuse('hash_conflict');
}

/** Each person's App Home and open modals. */
export class Views {
  constructor(private readonly table: Table<PersonViews>) {}

  of(user: string): PersonViews {
    return this.table.get(user) ?? { user, modals: [] };
  }

  publishHome(user: string, content: ViewContent, hash?: string): View {
    const views = this.of(user);
    checkHash(views.home, hash);
    const home = stamp(content, views.home?.id);
    this.table.set(user, { ...views, home });
    return home;
  }

  open(user: string, content: ViewContent): View {
    this.closeAll(user);
    return this.push(user, content);
  }

  push(user: string, content: ViewContent): View {
    const views = this.of(user);
    if (views.modals.length >= MAX_MODALS) refuse('push_limit_reached');
    const modal = stamp(content);
    this.table.set(user, { ...views, modals: [...views.modals, modal] });
    return modal;
  }

  update(isTarget: (view: View) => boolean, content: ViewContent, hash?: string): View {
    for (const views of this.table.all()) {
      const old = [views.home, ...views.modals].find((view) => view && isTarget(view));
      if (!old) continue;
      if (old.type !== content.type) refuse('invalid_arguments', `view.type: must stay ${old.type}`);
      if (old === views.home) return this.publishHome(views.user, content, hash);
      checkHash(old, hash);
      const modal = stamp(content, old.id);
      this.table.set(views.user, { ...views, modals: views.modals.map((view) => (view === old ? modal : view)) });
      return modal;
    }
    return refuse('not_found');
  }

  close(user: string, id: string): void {
    const views = this.of(user);
    this.table.set(user, { ...views, modals: views.modals.filter((view) => view.id !== id) });
  }

  closeAll(user: string): void {
    this.table.set(user, { ...this.of(user), modals: [] });
  }
}
