import type { ComponentChild } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SignInOffer } from '#contracts';
import { button, notice, show, type Notice } from '../shell/parts.js';

const { pathname: path, hash, search } = location;
const token = hash.slice(1);

function Connect(): ComponentChild {
  const [shown, setShown] = useState<Notice>({ icon: 'spinner', title: 'One moment…' });

  async function post<T>(to: string, body: object, then: (answer: T) => void): Promise<void> {
    const again = button('Try again', () => post(to, body, then), { class: 'primary' });
    setShown({ icon: 'spinner', title: 'One moment…' });
    try {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(to, { method: 'POST', headers, body: JSON.stringify(body) });
      if (response.status >= 500) throw new Error(response.statusText);
      const answer = (await response.json()) as T & { error?: string; canRetry?: boolean };
      if (response.ok) return then(answer);
      setShown({ icon: 'cross', title: 'Not connected', text: answer.error, action: answer.canRetry && again });
    } catch {
      setShown({ icon: 'cross', title: 'Adjutant did not answer', action: again });
    }
  }

  const begin = (): Promise<void> => post<{ url: string }>(path, { token }, ({ url }) => location.replace(url));

  function ask({ title, host, workspace, person, login }: SignInOffer): void {
    const who = login ? `${person} (@${login} on GitHub)` : person;
    setShown({
      icon: 'lock',
      title: `Connect ${title} for ${who}?`,
      text: `Agents that work for ${person} will use the account that you sign in with at ${host}. The workspace is ${workspace}. If you are not ${person}, or someone sent you this link, close this page.`,
      action: button(`I am ${person}, continue`, begin, { class: 'primary' }),
    });
  }

  const finished = ({ title }: { title: string }): void =>
    setShown({ icon: 'check', title: `${title} is connected`, text: 'You can close this page and go back to Slack.' });

  useEffect(() => {
    if (path.endsWith('/sign-in')) void post(`${path}/offer`, { token }, ask);
    else void post(path, { state: '', ...Object.fromEntries(new URLSearchParams(search)) }, finished);
  }, []);
  return notice(shown);
}

addEventListener('hashchange', () => location.reload());
show(Connect);
