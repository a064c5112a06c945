import { h, type ComponentChild } from 'preact';
import { useEffect } from 'preact/hooks';
import { box, button } from './parts.js';

interface Props {
  title: string;
  about: string;
  viewer: string;
  onProblem(text: string): void;
}

export function TopBar({ title, about, viewer, onProblem }: Props): ComponentChild {
  useEffect(() => void (document.title = `${title} · Adjutant`), [title]);
  async function signOut(): Promise<void> {
    const response = await fetch('/sign-out', { method: 'POST' }).catch(() => undefined);
    if (response?.ok) location.reload();
    else onProblem('You are still signed in, because Adjutant did not answer. Try again.');
  }
  return box(
    'header',
    'top',
    h('img', { src: '/static/icon.svg', alt: 'Adjutant' }),
    box('div', 'names', box('h1', '', title), box('p', '', about)),
    box('span', 'viewer', viewer),
    button('Sign out', signOut, { class: 'quiet' }),
  );
}
