import { h, type ComponentChild } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { SetupStep, TranscriptEntry, TurnOutcome } from '#contracts';
import type { ShownTurn } from '../../screens/messages.js';
import { box, button, icon } from '../shell/parts.js';
import { joined, readable, runningStep, unsaid, type Model, type TurnText } from './model.js';
import { Fold, isSettingUp, Steps } from './steps.js';

const NEAR_THE_END_PX = 60;
const SHORT_PROMPT = 400;
const NO_TEXT: TurnText = { entries: [] };

const ENDINGS: Record<TurnOutcome['status'], string> = {
  finished: 'Finished',
  parked: 'Stopped to wait for an answer in Slack',
  paused: 'Paused at a daily cap',
  blocked: 'Blocked',
  failed: 'Failed',
  stopped: 'Stopped',
};

function entryRow(entry: TranscriptEntry): ComponentChild {
  if (entry.kind === 'message') return box('p', 'said', entry.text);
  if (entry.kind === 'steer') return promptRow(entry.text, false);
  const { gist, input } = readable(entry.kind === 'tool' ? entry.input : '');
  // Its name lists its actions.
  const shown = entry.name.startsWith('computer: ') ? '' : gist;
  return h(Fold, {
    name: `row ${entry.ok ? 'passed' : 'failed'}`,
    summary: [icon(entry.ok ? 'check' : 'cross'), box('b', '', entry.name), box('span', 'gist', shown)],
    body: [input && box('pre', 'input', input), box('pre', '', entry.output || 'No output.')],
  });
}

const promptRow = (prompt: string, isJob: boolean): ComponentChild =>
  isJob || prompt.length > SHORT_PROMPT
    ? h(Fold, {
        name: 'row',
        summary: [box('b', '', 'Asked'), box('span', 'gist', prompt.slice(0, SHORT_PROMPT))],
        body: [box('pre', '', prompt)],
      })
    : box('p', 'asked', prompt);

function Turn(props: { turn: ShownTurn; text: TurnText; steps: SetupStep[]; clockLeadMs: number }): ComponentChild {
  const { turn, text, steps, clockLeadMs } = props;
  const { outcome, startedAt } = turn;
  const hasSteps = steps.length > 0;
  const rows = useMemo(
    () => joined(text.entries).map((entry) => (hasSteps && entry.kind === 'setup' ? undefined : entryRow(entry))),
    [text.entries, hasSteps],
  );
  const [draft, step] = outcome ? [] : [unsaid(text), runningStep(text)];
  const when = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return box(
    'article',
    'turn',
    box('header', '', box('h3', '', turn.agent), h('time', { dateTime: startedAt }, when)),
    text.prompt && promptRow(text.prompt, Boolean(turn.jobId)),
    hasSteps && h(Steps, { steps, clockLeadMs }),
    rows,
    draft && box('p', 'said', draft),
    step && box('div', 'row running now', icon('spinner'), box('b', '', step.tool), box('span', 'gist', step.detail)),
    outcome
      ? box('p', `ending ${outcome.status}`, [ENDINGS[outcome.status], outcome.reason].filter(Boolean).join(': '))
      : !step && !isSettingUp(steps) && box('p', 'ending', icon('spinner'), 'Working'),
  );
}

/** A job's steps go with its first turn, unless they need attention: a stack starts again for a later one. */
function stepsOf(turn: ShownTurn, { turns = [], steps }: Model): SetupStep[] {
  const own = (turn.jobId && steps[turn.jobId]) || [];
  const ofJob = turns.filter(({ jobId }) => jobId === turn.jobId);
  return ofJob.at(own.every(({ state }) => state === 'passed') ? 0 : -1) === turn ? own : [];
}

export function Transcript({ model, onEarlier }: { model: Model; onEarlier(): void }): ComponentChild {
  const { turns, texts, hasEarlier, clockLeadMs } = model;
  const pane = useRef<HTMLElement | null>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);

  useLayoutEffect(() => {
    const scroller = pane.current;
    if (!scroller?.firstElementChild) return undefined;
    const observer = new ResizeObserver(() => follows.current && scroller.scrollTo({ top: scroller.scrollHeight }));
    for (const part of [scroller, scroller.firstElementChild]) observer.observe(part);
    return () => observer.disconnect();
  }, []);

  function onScroll(): void {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = pane.current ?? {};
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
  }
  // What the reader has just opened must not scroll away.
  const onClick = ({ target }: Event): void => {
    if ((target as Element).closest('summary, button')) follows.current = false;
  };

  return h(
    'section',
    { class: 'transcript', 'aria-label': 'Transcript', tabIndex: 0, ref: pane, onScroll, onClick },
    box(
      'div',
      '',
      hasEarlier && button('Show earlier turns', onEarlier, { class: 'earlier' }),
      !turns?.length && box('p', 'empty', turns ? 'What the agent says and does will show here.' : 'Loading…'),
      turns?.map((turn) =>
        h(Turn, { key: turn.id, turn, text: texts[turn.id] ?? NO_TEXT, steps: stepsOf(turn, model), clockLeadMs }),
      ),
    ),
  );
}
