import { h, render, type ComponentChild, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Overview } from '../slack/control/chat.js';
import type { ShownViews } from '../slack/control/views.js';
import type { ShownMessage } from '../slack/message.js';
import { Chat } from './chat/chat.js';
import { Home, Modal } from './chat/views.js';
import { el } from './el.js';
import { IssuePage, PullPage } from './github/discussion.js';
import { RepoPage } from './github/repo.js';
import { startLiveUpdates, useLive } from './live.js';
import { parseRoute, type Route } from './route.js';
import { SceneContext, sceneFor, type Scene } from './scene.js';
import { Sidebar } from './sidebar.js';
import { Toast } from './toast.js';

function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return parseRoute(hash);
}

/** A channel that the person cannot see gives way to their own direct messages. */
const within = ({ channels, directChannel }: Scene, route: Route): Route =>
  route.page !== 'chat' || channels.some(({ id }) => id === route.channel)
    ? route
    : { page: 'chat', channel: directChannel };

function Place({ route, views }: { route: Route; views: ShownViews }): ComponentChild {
  switch (route.page) {
    case 'chat':
      return h(Chat, { channel: route.channel ?? '', thread: route.thread });
    case 'home':
      return h(Home, { view: views.home });
    case 'repo':
      return h(RepoPage, route);
    case 'issue':
      return h(IssuePage, route);
    case 'pull':
      return h(PullPage, route);
  }
}

function Shell({
  scene,
  reachable,
  setUser,
}: {
  scene: Scene;
  reachable: boolean;
  setUser(user: string): void;
}): VNode {
  const route = within(scene, useRoute());
  const [open, setOpen] = useState(false);
  const views = useLive<ShownViews>('slack', `/views?user=${scene.user}`).data ?? {};
  return el(
    'div.shell',
    h(Sidebar, { route, reachable, open, setOpen, setUser }),
    el('main', h(Place, { route, views })),
    views.modal && h(Modal, { key: views.modal.id, view: views.modal }),
    h(Toast, {}),
  );
}

function Page(): ComponentChild {
  // Per tab, so that two tabs can be two people.
  const [user, setUser] = useState(sessionStorage.getItem('user') ?? '');
  useEffect(() => sessionStorage.setItem('user', user), [user]);
  const overview = useLive<Overview>('slack', '');
  const { messages } = useLive<{ messages: ShownMessage[] }>('slack', '/messages').data ?? {};
  if (!overview.data || !messages) return el('p.empty', overview.error ?? 'Loading…');
  const scene = sceneFor(user, overview.data, messages);
  const shell = h(Shell, { scene, reachable: !overview.error, setUser });
  return h(SceneContext.Provider, { value: scene }, shell);
}

startLiveUpdates();
render(h(Page, {}), document.getElementById('root') ?? document.body);
