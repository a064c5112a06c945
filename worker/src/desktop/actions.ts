import { setTimeout as delay } from 'node:timers/promises';
import type { ScreenAction } from '#worker-protocol';
import { reasonOf } from '../text.js';
import type { Display } from './display.js';
import { chunksOf, foreignIn, keymapWith } from './keymap.js';

/** For programs to read the keys typed so far, and then the new keymap. */
const KEYMAP_MS = 200;
const DRAG_STEPS = 8;
const BUTTONS = { left: 1, middle: 2, right: 3 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };

/** Nobody knows which key a killed command had reached, so every one is let go, by its code. */
const RELEASE_ALL = [
  ...['keyup', '--delay', '0', ...Array.from({ length: 248 }, (_, index) => String(index + 8).padStart(2, '0'))],
  ...Object.values(BUTTONS).flatMap((button) => ['mouseup', String(button)]),
];

type Hands = Pick<Display, 'xdotool' | 'loadKeymap'>;

export interface Signals {
  /** The turn or the call is over: the running command is killed. */
  cancelled: AbortSignal;
  /** A person has taken over: the running command ends by itself. */
  interrupted: AbortSignal;
}

interface Command {
  args: (string | number)[];
  text?: string;
}

function dragOf({ x, y, toX, toY }: ScreenAction & { action: 'drag' }): Command['args'] {
  // Programs take one leap for a click, and not for a drag.
  const path = Array.from({ length: DRAG_STEPS }, (_, index) => (index + 1) / DRAG_STEPS).flatMap((share) => [
    ...['mousemove', Math.round(x + (toX - x) * share), Math.round(y + (toY - y) * share)],
    ...['sleep', 0.03],
  ]);
  return ['mousemove', x, y, 'mousedown', BUTTONS.left, 'sleep', 0.1, ...path, 'mouseup', BUTTONS.left];
}

function commandsOf(step: ScreenAction): Command[] {
  const press = (at: { x: number; y: number }, button: number, times: number): Command[] => [
    { args: ['mousemove', at.x, at.y, 'sleep', 0.05, 'click', '--repeat', times, '--delay', 50, button] },
  ];
  switch (step.action) {
    case 'click':
      return press(step, BUTTONS[step.button], step.count);
    case 'scroll':
      return press(step, WHEEL[step.direction], step.amount);
    case 'move':
      return [{ args: ['mousemove', step.x, step.y] }];
    case 'drag':
      return [{ args: dragOf(step) }];
    case 'key':
      return [{ args: ['key', step.key] }];
    case 'type':
      return chunksOf(step.text).map((text) => ({ args: ['type', '--delay', 20, '--file', '-'], text }));
    case 'wait':
    case 'screenshot':
      return [];
  }
}

/** Runs actions in order until one fails or a signal fires, and says how many ran to their end. */
export async function perform(
  actions: ScreenAction[],
  hands: Hands,
  { cancelled, interrupted }: Signals,
): Promise<{ ran: number; problem?: string }> {
  const either = AbortSignal.any([cancelled, interrupted]);
  let ran = 0;
  try {
    for (const step of actions) {
      either.throwIfAborted();
      if (step.action === 'wait') await delay(step.seconds * 1000, undefined, { signal: either });
      for (const command of commandsOf(step)) {
        either.throwIfAborted();
        if (command.text) await prepareKeys(command.text, hands, either);
        await run(command, hands, cancelled);
      }
      ran++;
    }
    return { ran };
  } catch (error) {
    return { ran, problem: reasonOf(error) };
  }
}

async function prepareKeys(text: string, hands: Hands, signal: AbortSignal): Promise<void> {
  const foreign = foreignIn(text);
  if (!foreign.length) return;
  await delay(KEYMAP_MS, undefined, { signal });
  await hands.loadKeymap(keymapWith(foreign), signal);
  await delay(KEYMAP_MS, undefined, { signal });
}

async function run({ args, text }: Command, hands: Hands, signal: AbortSignal): Promise<void> {
  try {
    await hands.xdotool(args.map(String), { text, signal });
  } catch (error) {
    await hands.xdotool(RELEASE_ALL).catch(() => undefined);
    throw error;
  }
}
