import type { Page, ToolStep } from '#contracts';
import { clip } from '#platform';
import { context, type Card, type Text } from './blocks.js';
import { inert, oneLine } from './text.js';
import { watchBlocks } from './watch.js';

const DETAIL_CHARS = 150;

/** A tool's name comes from the agent's computer, so only these words are ever shown for it. */
const DOINGS: [RegExp, string][] = [
  [/^(\w+_)?bash$/, 'Running a command'],
  [/^view$/, 'Reading a file'],
  [/^(create|edit|apply_patch)$/, 'Editing a file'],
  [/^(grep|rg|glob)$/, 'Searching files'],
  [/^(task|\w+_agents?)$/, 'Working with a sub-agent'],
  [/^(web_\w+|fetch\w*)$/, 'Looking on the web'],
  [/^search$/, 'Searching'],
  [/_notes?$/, 'Using its notes'],
  [/^send_file$/, 'Sending a file'],
  [/^computer$/, 'Using its screen'],
  [/^ask_user$/, 'Asking a question'],
  [/^create_pull_request$/, 'Preparing a pull request'],
  [/_(projects?|tasks?)$|^(handoff|worker|dispatch)_/, 'Working with the project'],
];

/** The one line that stands for all of a turn's tool calls. */
export function stepLine({ number, tool, detail = '' }: Omit<ToolStep, 'turnId'>, page?: Page): Card<Text> {
  const text = `${DOINGS.find(([names]) => names.test(tool))?.[1] ?? 'Using a tool'} · step ${number}`;
  const shown = inert(clip(oneLine(detail).trim(), DETAIL_CHARS));
  const elements = [`⚙ ${text}`, shown]
    .filter(Boolean)
    .map((words) => ({ type: 'plain_text' as const, text: words, emoji: false }));
  return [{ text, blocks: [{ type: 'context', elements }, ...watchBlocks(page)] }, { text }];
}

const WAKING =
  'My computer is still waking up. I have your message and will answer, so there is no need to send it again.';

export const wakingLine = (page?: Page): Card<Text> => [
  { text: WAKING, blocks: [context(`:zzz: ${WAKING}`), ...watchBlocks(page)] },
];
