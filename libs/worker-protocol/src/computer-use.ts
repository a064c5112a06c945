import { z } from 'zod';
import { SCREEN } from './desktop.js';

export const COMPUTER_TOOL = 'computer';

const MAX_ACTIONS = 10;
const MAX_TYPED = 1000;
const MAX_WAIT_SECONDS = 5;

/** xdotool reads any of these, in any case, as the start of its next command. */
const XDOTOOL_COMMAND = new RegExp(
  '^(behave(_screen_edge)?|click|exec|help|key(down|up)?|mouse(down|up|move(_relative)?)|search|selectwindow|sleep|' +
    'type|version|[gs]et_\\w+|get(active|window|mouse|display)\\w+|window\\w+)$',
  'i',
);

const x = z
  .int()
  .min(0)
  .max(SCREEN.width - 1);
const y = z
  .int()
  .min(0)
  .max(SCREEN.height - 1);

const Typed = z
  .string()
  .min(1)
  .refine((text) => [...text].length <= MAX_TYPED, `At most ${MAX_TYPED} characters`)
  .refine((text) => !/[^\P{Cc}\n\t]|\p{Cs}/u.test(text), 'Only printable characters, newlines and tabs')
  .describe(`Up to ${MAX_TYPED} characters. A newline presses Return.`);

const Chord = z
  .string()
  .max(100)
  .regex(/^\w+(\+\w+)*$/, 'One key or chord of X key names, such as Return or ctrl+l')
  .refine((chord) => !chord.split('+').some((key) => XDOTOOL_COMMAND.test(key)), 'That is a command, not a key')
  .describe('X key names, such as Return, Page_Down, ctrl+l or ctrl+minus.');

export const ScreenAction = z.discriminatedUnion('action', [
  z.strictObject({
    action: z.literal('click'),
    x,
    y,
    button: z.enum(['left', 'middle', 'right']).default('left'),
    count: z.int().min(1).max(3).default(1).describe('2 for a double click.'),
  }),
  z.strictObject({ action: z.literal('move'), x, y }),
  z.strictObject({ action: z.literal('drag'), x, y, toX: x, toY: y }),
  z.strictObject({
    action: z.literal('scroll'),
    x,
    y,
    direction: z.enum(['up', 'down', 'left', 'right']),
    amount: z.int().min(1).max(30).default(3).describe('Notches of the wheel.'),
  }),
  z.strictObject({ action: z.literal('type'), text: Typed }),
  z.strictObject({ action: z.literal('key'), key: Chord }),
  z.strictObject({ action: z.literal('wait'), seconds: z.number().positive().max(MAX_WAIT_SECONDS) }),
  z.strictObject({ action: z.literal('screenshot') }),
]);
export type ScreenAction = z.infer<typeof ScreenAction>;

export const ComputerInput = z.object({ actions: z.array(ScreenAction).min(1).max(MAX_ACTIONS) });
