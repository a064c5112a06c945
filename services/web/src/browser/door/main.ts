import type { ComponentChild } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { button, NEW_LINK, notice, show, type Notice } from '../shell/parts.js';

const token = location.pathname === '/open' ? location.hash.slice(1) : '';

const NOTHING: Notice = {
  icon: 'lock',
  title: 'Nothing to see here',
  text: `This page does not exist, or this browser may not see it. ${NEW_LINK}`,
};
const OPENING: Notice = { icon: 'spinner', title: 'Opening…' };

/** A preview, or a page loaded ahead of time, runs its scripts too. Neither has the person's attention. */
const isLookedAt = (): boolean => document.visibilityState === 'visible' && document.hasFocus();

function Door(): ComponentChild {
  const [shown, setShown] = useState<Notice | undefined>(token ? undefined : NOTHING);
  const action = (label: string): ComponentChild => button(label, open, { class: 'primary' });

  async function open(): Promise<void> {
    setShown(OPENING);
    try {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch('/open', { method: 'POST', headers, body: JSON.stringify({ token }) });
      const { path, error = '' } = (await response.json()) as { path?: string; error?: string };
      if (path) return location.replace(path);
      if (response.status >= 500) throw new Error(error);
      setShown({ icon: 'lock', title: error, text: NEW_LINK });
    } catch {
      setShown({ icon: 'cross', title: 'Adjutant did not answer', action: action('Try again') });
    }
  }

  useEffect(() => void (token && isLookedAt() && open()), []);
  return notice(
    shown ?? { icon: 'screen', title: 'Your link is ready', text: 'It works once.', action: action('Open') },
  );
}

addEventListener('hashchange', () => location.reload());
show(Door);
