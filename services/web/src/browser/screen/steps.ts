import { h, type ComponentChild } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SetupStep } from '#contracts';
import { box, icon, type IconName } from '../shell/parts.js';
import { duration } from './model.js';

const ICONS: Record<SetupStep['state'], IconName> = {
  waiting: 'ring',
  running: 'spinner',
  passed: 'check',
  failed: 'cross',
  interrupted: 'dash',
  skipped: 'dash',
};

/** A block that opens on a click. A change of `open` opens or folds it, and otherwise the reader's choice stays. */
export function Fold(props: {
  name: string;
  open?: boolean;
  summary: ComponentChild[];
  body: ComponentChild[];
}): ComponentChild {
  const [open, setOpen] = useState(Boolean(props.open));
  useEffect(() => setOpen(Boolean(props.open)), [props.open]);
  const onToggle = ({ currentTarget }: Event): void => setOpen((currentTarget as HTMLDetailsElement).open);
  return h(
    'details',
    { class: props.name, open, onToggle },
    box('summary', '', ...props.summary),
    ...(open ? props.body : []),
  );
}

function timeOf({ state, startedAt, endedAt }: SetupStep, now: number): string {
  const end = state === 'running' ? now : endedAt && Date.parse(endedAt);
  return startedAt && end ? duration(end - Date.parse(startedAt)) : '';
}

function stepRow(step: SetupStep, now: number): ComponentChild {
  const { state, name, command, problem, log } = step;
  const word = state === 'passed' || state === 'running' ? '' : (problem ?? state);
  return h(Fold, {
    name: `row ${state}`,
    open: state === 'failed',
    summary: [
      icon(ICONS[state]),
      box('b', '', name),
      box('span', 'gist', word || command),
      box('time', '', timeOf(step, now)),
    ],
    body: [
      problem && box('pre', '', `${name} ${problem}`),
      command && box('pre', 'input', command),
      box('div', 'log', box('pre', '', log || 'No output.')),
    ],
  });
}

function standingOf(steps: SetupStep[]): { state: SetupStep['state']; words: string } {
  const passed = steps.filter(({ state }) => state === 'passed').length;
  if (passed === steps.length)
    return { state: 'passed', words: `Ready · ${passed} ${passed === 1 ? 'step' : 'steps'}` };
  if (steps.some(({ state }) => state === 'failed')) return { state: 'failed', words: 'Set-up failed' };
  if (isSettingUp(steps)) return { state: 'running', words: `Setting up · ${passed} of ${steps.length}` };
  return { state: 'interrupted', words: 'Set-up was interrupted' };
}

export const isSettingUp = (steps: SetupStep[]): boolean =>
  steps.some(({ state }) => state === 'running' || state === 'waiting');

export function Steps({ steps, clockLeadMs }: { steps: SetupStep[]; clockLeadMs: number }): ComponentChild {
  const { state, words } = standingOf(steps);
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = state === 'running' ? setInterval(() => tick(Date.now()), 200) : undefined;
    return () => clearInterval(timer);
  }, [state]);
  return h(Fold, {
    name: `row steps ${state}`,
    open: state !== 'passed',
    summary: [icon(ICONS[state]), box('b', '', words)],
    body: steps.map((step) => stepRow(step, Date.now() + clockLeadMs)),
  });
}
