import { h, type ComponentChild } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { News } from '../../screens/messages.js';
import { openLine, type LineState } from '../shell/line.js';
import { box, icon, iconButton, NEW_LINK, notice, show } from '../shell/parts.js';
import { TopBar } from '../shell/top-bar.js';
import { EMPTY, heard } from './model.js';
import { Stage } from './stage.js';
import { Transcript } from './transcript.js';

const PROBLEM_MS = 10_000;

function ScreenPage(): ComponentChild {
  const [model, setModel] = useState(EMPTY);
  const [line, setLine] = useState<LineState>('connecting');
  const [problem, onProblem] = useState('');
  const send = useRef<((order: object) => void) | undefined>(undefined);

  useEffect(() => {
    send.current = openLine<News>('live', setLine, (news) =>
      news.type === 'problem' ? onProblem(news.text) : setModel((last) => heard(last, news)),
    );
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => onProblem(''), PROBLEM_MS);
    return () => clearTimeout(timer);
  }, [problem]);

  const { heading } = model;
  if (line === 'refused') {
    const text = `Your session or your access has ended, or it was deleted. ${NEW_LINK}`;
    return notice({ icon: 'lock', title: 'You can no longer see this page', text });
  }
  if (!heading) return notice({ icon: 'spinner', title: 'Connecting…' });
  const screen = model.screen?.computerId === heading.computerId ? model.screen : undefined;
  return box(
    'div',
    'page',
    h(TopBar, { ...heading, onProblem }),
    box(
      'main',
      '',
      h(Stage, { heading, screen, onProblem, onWake: () => send.current?.({ type: 'wake' }) }),
      h(Transcript, { model, onEarlier: () => send.current?.({ type: 'earlier' }) }),
    ),
    line === 'reconnecting'
      ? h('p', { class: 'toast', role: 'status' }, icon('spinner'), 'Reconnecting to Adjutant…')
      : problem &&
          h(
            'p',
            { class: 'toast', role: 'alert' },
            problem,
            iconButton('cross', 'Dismiss', () => onProblem('')),
          ),
  );
}

show(ScreenPage);
