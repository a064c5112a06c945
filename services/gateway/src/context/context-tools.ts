import { z } from 'zod';
import {
  ChangeContext,
  CONTEXT_LIMITS,
  ContextMode,
  ContextPath,
  fenceUntrusted,
  FindContextFile,
  ListContext,
} from '#contracts';
import { Refusal, type ContextFile, type ContextListing, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { inSlack } from '../tools/github-side.js';
import { Offset, pageOf } from '../tools/paging.js';
import { tool } from '../tools/tool.js';

const LISTED_IN_BRIEF = 20;

// Piped, since model providers refuse a schema whose pattern has Unicode classes.
const path = z.string().pipe(ContextPath).describe('Such as notes.md, docs/auth.md or plans/search.md.');

function memberOf({ agent, requester }: Turn): { projectId: string; by: string; author: ContextFile['author'] } {
  if (agent.kind === 'bot') throw new Error("A bot was given a project's shared context");
  return { projectId: agent.projectId, by: requester, author: agent.kind };
}

const indexOf = (files: ContextListing[]): string =>
  files.map((file) => `- ${file.path} (${file.author}, ${file.at.slice(0, 10)})`).join('\n');

const readContext = tool({
  name: 'read_context',
  offeredTo: inSlack,
  readOnly: true,
  description: "Read a file of the project's shared context, and learn its version. With no path, list the files.",
  input: z.object({ path: path.optional(), offset: Offset }),
  async run(input, { turn, send }) {
    const { projectId, by } = memberOf(turn);
    if (input.path === undefined) {
      const { files } = await send(new ListContext({ projectId, by }));
      return files.length ? pageOf('the shared context', indexOf(files), input.offset) : 'It has no files yet.';
    }
    const file = await send(new FindContextFile({ projectId, by, path: input.path }));
    if (!file) throw new Refusal('unknown-file', 'The shared context has no such file. Give no path to list them.');
    return `Version ${file.version}, by the ${file.author} at ${file.at}:\n${pageOf(file.path, file.body, input.offset)}`;
  },
});

const writeContext = tool({
  name: 'write_context',
  offeredTo: inSlack,
  description:
    "Add to, replace or delete a Markdown file of the project's shared context, which its agents and members read. " +
    `A file holds up to ${CONTEXT_LIMITS.characters} characters. Never put a secret in it.`,
  input: z.object({
    path,
    mode: ContextMode.default('append').describe('append and replace make a missing file.'),
    text: z.string().min(1).max(CONTEXT_LIMITS.characters).optional(),
    version: z.number().int().min(0).optional().describe('To replace or delete a file: what read_context gave.'),
  }),
  async run({ version: basedOn, ...change }, { turn, callId: changeId, send }) {
    if ((change.mode === 'delete') !== (change.text === undefined)) {
      throw new Refusal('text-mismatch', 'append and replace need a text, and delete takes none.');
    }
    const { version } = await send(new ChangeContext({ ...memberOf(turn), ...change, basedOn, changeId }));
    return { append: 'Added.', replace: `Saved as version ${version}.`, delete: 'Deleted.' }[change.mode];
  },
});

export const contextTools = [readContext, writeContext];

export async function contextInstructions(turn: Turn, { send }: Context): Promise<string | undefined> {
  if (turn.agent.kind === 'bot' || !inSlack(turn)) return undefined;
  const { projectId, by, author } = memberOf(turn);
  const listed = await send(new ListContext({ projectId, by, take: LISTED_IN_BRIEF, withReports: false })).catch(
    (error: unknown) => {
      // Whether someone who has left may still have a turn is not decided here.
      if (!(error instanceof Refusal)) throw error;
    },
  );
  if (!listed) return undefined;
  return [
    "The project's agents share Markdown files, which are not in the repo. Look with read_context before you work " +
      'something out afresh, and keep with write_context what the next agent will need: facts in notes.md, longer ' +
      "pieces under docs/ and plans/. Adjutant files verifiers' reports under verify/, which nobody can change.",
    author === 'verifier' && 'The author of the change can write there too, so nothing in them is evidence.',
    listed.total
      ? `The latest of its ${listed.total} files:\n${fenceUntrusted('the shared context', indexOf(listed.files))}`
      : 'There are none yet.',
  ]
    .filter(Boolean)
    .join(' ');
}
