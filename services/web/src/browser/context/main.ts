import { h, type ComponentChild } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { News, Shown } from '../../context/messages.js';
import { openLine, type LineState } from '../shell/line.js';
import { box, icon, NEW_LINK, notice, show } from '../shell/parts.js';
import { draw } from '../shell/prose.js';
import { TopBar } from '../shell/top-bar.js';

const PROBLEM_MS = 10_000;

const wantedPath = (): string => new URLSearchParams(`path=${location.hash.slice(1)}`).get('path') ?? '';

function screenshot(id: string, index: number): ComponentChild {
  const src = `${location.pathname.replace(/\/$/, '')}/pictures/${id}`;
  return h(
    'a',
    { class: 'screenshot', href: src, target: '_blank' },
    h('img', { src, alt: `Screenshot ${index + 1}` }),
  );
}

function Files({ files, open }: Shown): ComponentChild {
  if (!files.length) {
    const text = "The project's agents keep notes, docs and plans here. Ask the coordinator to note something.";
    return notice({ icon: 'ring', title: 'No files yet', text });
  }
  const links = files.map(({ path }) =>
    h('a', { href: `#${encodeURIComponent(path)}`, 'aria-current': path === open?.path ? 'page' : undefined }, path),
  );
  const file = open
    ? h(
        'article',
        { key: open.path },
        box('p', 'about', `${open.path} · last written by the ${open.author}, ${new Date(open.at).toLocaleString()}`),
        open.report?.stale && box('p', 'stale', 'Stale: the pull request has moved since this commit was checked.'),
        open.pieces.map(draw),
        open.report?.screenshots.map(screenshot),
      )
    : notice({ icon: 'dash', title: 'There is no such file', text: 'It may have been deleted.' });
  return box('main', '', h('nav', { 'aria-label': 'Files' }, links), file);
}

function ContextPage(): ComponentChild {
  const [shown, setShown] = useState<Shown>();
  const [line, setLine] = useState<LineState>('connecting');
  const [problem, onProblem] = useState('');

  useEffect(() => {
    const ask = (): void => send({ type: 'open', path: wantedPath() });
    const onState = (state: LineState): void => {
      setLine(state);
      if (state === 'open') ask();
    };
    const send = openLine<News>('files', onState, (news) =>
      news.type === 'problem' ? onProblem(news.text) : setShown(news),
    );
    addEventListener('hashchange', ask);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => onProblem(''), PROBLEM_MS);
    return () => clearTimeout(timer);
  }, [problem]);

  if (line === 'refused') {
    const text = `Your session or your access has ended, or the project was deleted. ${NEW_LINK}`;
    return notice({ icon: 'lock', title: 'You can no longer see this page', text });
  }
  if (!shown) return notice({ icon: 'spinner', title: 'Connecting…' });
  const toast = line === 'reconnecting' ? [icon('spinner'), 'Reconnecting to Adjutant…'] : problem;
  return box(
    'div',
    'page',
    h(TopBar, { ...shown.heading, onProblem }),
    h(Files, shown),
    toast && h('p', { class: 'toast', role: 'status' }, toast),
  );
}

show(ContextPage);
