import { h, type ComponentChild } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { News, ShownPlan } from '../../plans/messages.js';
import { openLine, type LineState } from '../shell/line.js';
import { box, icon, iconButton, NEW_LINK, notice, show } from '../shell/parts.js';
import { TopBar } from '../shell/top-bar.js';
import { artifactContent, artifactPanel } from './artifact.js';
import { heard, type Model } from './model.js';
import { panelHead } from './parts.js';
import { amendmentPanel, planPanel } from './plan-panel.js';
import { stepPanel } from './step-panel.js';
import { Steps } from './steps.js';
import { forgetDraft, Line } from './writing.js';

const PROBLEM_MS = 10_000;

const wantedPlace = (): string => location.hash.slice(1, 200);
const kindOf = (place: string): string | undefined => /^(step|artifact|amendment)=/.exec(place)?.[1];

function panelAt(place: string, plan: ShownPlan, model: Model): ComponentChild {
  const { opened, activity } = model;
  if (!kindOf(place)) return planPanel(plan);
  if (model.place !== place) return notice({ icon: 'spinner', title: 'Loading…' });
  switch (opened?.kind) {
    case 'step':
      return stepPanel(opened, plan, activity);
    case 'artifact':
      return artifactPanel(opened);
    case 'amendment':
      return amendmentPanel(opened);
    case undefined:
      return [
        panelHead(`This plan has no such ${kindOf(place)}`, '', 'Back to the plan'),
        box('p', 'muted', 'The plan may have changed since the link was made.'),
      ];
  }
}

function PlanPage(): ComponentChild {
  const [model, setModel] = useState<Model>({});
  const [place, setPlace] = useState(wantedPlace);
  const [line, setLine] = useState<LineState>('connecting');
  const [problem, onProblem] = useState('');
  const send = useRef<(order: object) => void>(() => undefined);

  useEffect(() => {
    function ask(): void {
      setPlace(wantedPlace());
      send.current({ type: 'open', place: wantedPlace() });
    }
    function onState(state: LineState): void {
      setLine(state);
      if (state === 'open') ask();
    }
    send.current = openLine<News>('live', onState, (news) => {
      if (news.type === 'problem') return onProblem(news.text);
      if (news.type === 'taken') forgetDraft(news.id);
      setModel((last) => (news.type === 'taken' ? { ...last } : heard(last, news)));
    });
    addEventListener('hashchange', ask);
    addEventListener('keydown', ({ key, target }) => {
      const isTyping = (target as Element).matches('input, textarea');
      if (key === 'Escape' && !isTyping && wantedPlace()) document.querySelector<HTMLElement>('.leave')?.click();
    });
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => onProblem(''), PROBLEM_MS);
    return () => clearTimeout(timer);
  }, [problem]);

  // The focus follows a link into its panel, and goes back to the step when that closes.
  const isLoaded = model.place === place;
  const lastPlace = useRef('');
  useEffect(() => {
    if (!isLoaded) return;
    const target = place ? '.panel h2' : `.node[href="#${CSS.escape(lastPlace.current)}"]`;
    if (!document.activeElement?.matches('input, textarea')) document.querySelector<HTMLElement>(target)?.focus();
    lastPlace.current = place;
  }, [place, isLoaded]);

  if (line === 'refused') {
    const text = `Your session or your access has ended, or the project was deleted. ${NEW_LINK}`;
    return notice({ icon: 'lock', title: 'You can no longer see this page', text });
  }
  const { plan, layout, opened, preview } = model;
  if (!plan || !layout) return notice({ icon: 'spinner', title: 'Connecting…' });
  const artifact = isLoaded && opened?.kind === 'artifact' ? opened : undefined;
  return box(
    'div',
    'page',
    h(TopBar, { ...plan.heading, onProblem }),
    box(
      'main',
      [place && 'with-panel', artifact && 'with-artifact', !kindOf(place) && 'at-plan'].filter(Boolean).join(' '),
      h(Steps, { plan, layout, place }),
      artifact && artifactContent(artifact, preview),
      h(
        Line.Provider,
        { value: { isOpen: line === 'open', send: send.current } },
        h(
          'aside',
          { class: 'panel', key: kindOf(place) ? place : '', 'aria-label': 'Details' },
          panelAt(place, plan, model),
        ),
      ),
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

show(PlanPage);
