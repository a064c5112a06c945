import type { ComponentChildren, VNode } from 'preact';
import { appIcon } from './avatar.js';
import { el } from './el.js';
import { useLive } from './live.js';
import { chatLink, type Route } from './route.js';
import { awaitsAnswer, useScene } from './scene.js';

interface Props {
  route: Route;
  reachable: boolean;
  open: boolean;
  setOpen(open: boolean): void;
  setUser(user: string): void;
}

export function Sidebar({ route, reachable, open, setOpen, setUser }: Props): VNode {
  const { app, user, people, channels, directChannel, messages, connections } = useScene();
  const { repos = [] } = useLive<{ repos: string[] }>('github', '/repos').data ?? {};

  const item = (href: string, current: boolean, sign: string, ...label: ComponentChildren[]): VNode =>
    el(
      'a.item',
      { href, 'aria-current': current ? 'page' : undefined, onClick: () => setOpen(false) },
      el('span.sign', { 'aria-hidden': true }, sign),
      label,
    );
  const channelItem = (id: string, sign: string, name: string): VNode => {
    const waiting = messages.filter((message) => message.channel === id && awaitsAnswer(message)).length;
    const badge = waiting > 0 && el('span.count', { title: 'Cards waiting for an answer' }, waiting);
    return item(chatLink(id), route.page === 'chat' && route.channel === id, sign, name, badge);
  };
  const onChange = ({ target }: Event): void => setUser((target as HTMLSelectElement).value);
  const [state, status] = !reachable
    ? ['down', 'The playground is not running']
    : connections
      ? ['up', `${app.name} is connected`]
      : ['waiting', `Waiting for ${app.name}`];

  return el(
    'aside.sidebar',
    { class: open && 'open' },
    el(
      'header',
      el('button.icon.menu', { 'aria-label': 'Menu', 'aria-expanded': open, onClick: () => setOpen(!open) }, '☰'),
      el('div.brand', appIcon(), el('div', el('strong', app.name), el('small', 'Playground'))),
      el(
        'label.switcher',
        el('span', 'Acting as'),
        el(
          'select',
          { 'aria-label': 'Acting as', value: user, onChange },
          people.map(({ id, name, role }) => el('option', { value: id }, `${name} (${role})`)),
        ),
      ),
    ),
    el(
      'nav',
      { 'aria-label': 'Places' },
      el('h2', 'Slack'),
      channelItem(directChannel, '@', app.name),
      item('#/home', route.page === 'home', '⌂', 'App Home'),
      channels.filter(({ user }) => !user).map(({ id }) => channelItem(id, '#', id)),
      el('h2', 'GitHub'),
      repos.map((repo) => item(`#/github/${repo}`, 'repo' in route && route.repo === repo, '/', repo)),
    ),
    el(
      'footer',
      el('p.status', { role: 'status', class: state }, status),
      el('p', 'A local stand-in for Slack and GitHub.'),
    ),
  );
}
