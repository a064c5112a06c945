import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const FIND_HEADING: Completion = { tool: 'repo_search', input: { pattern: '<h1[ >]' } };

/** The part of the coordinator, or of its helper. */
export function findHeading({ results: [found] }: CompletionRequest): Completion {
  if (found === undefined) return FIND_HEADING;
  const places = [...found.matchAll(/^(.+?):(\d+):/gm)].map(([, path, line]) => `\`${path}\`, line ${line}`);
  return { text: places.length ? `The page heading is in ${places.join(', and in ')}.` : found };
}

export const repoDemo: Demo = {
  example: 'Where is the page heading?',
  asked: /where is the page heading/i,
  play: findHeading,
};

const exploreDemo: Demo = {
  example: 'Explore the repo',
  asked: /explore the repo/i,
  play({ results: [answer] }) {
    if (answer !== undefined) return { text: answer };
    const errand = { name: 'heading', description: 'Find the page heading', prompt: repoDemo.example };
    return { tool: 'task', input: { agent_type: 'explore', ...errand } };
  },
};

const NOTE = /note for the team: *(.+)/i;

const contextDemo: Demo = {
  example: 'Note for the team: prices are in cents',
  asked: NOTE,
  play({ prompt, results: [written] }) {
    if (written !== undefined) return { text: `${written} Press Context on the project in App Home to read it.` };
    return { tool: 'write_context', input: { path: 'notes.md', text: `- ${NOTE.exec(prompt)?.[1]}` } };
  },
};

const JOIN = /same as task #?(\d+)/i;

const joinDemo: Demo = {
  example: 'Same as task 1',
  asked: JOIN,
  play({ prompt, results: [joined] }) {
    const task = Number(JOIN.exec(prompt)?.[1]);
    if (joined === undefined) return { tool: 'join_task', input: { task } };
    return { text: joined.startsWith('{') ? `You now follow task #${task}.` : joined };
  },
};

/** The coordinator's, so they are asked in the project's channel. */
export const KNOWLEDGE_DEMOS = [repoDemo, exploreDemo, contextDemo, joinDemo];
