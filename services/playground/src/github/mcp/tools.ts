import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Account } from '../accounts.js';
import { found } from '../errors.js';
import type { Site } from '../site.js';
import type { Repo } from '../store.js';

/** Whose token a call came with. */
export interface Caller {
  site: Site;
  account: Account;
}

export interface Tool {
  toolset: string;
  readOnly: boolean;
  register(server: McpServer, caller: Caller): void;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  toolset: string;
  readOnly: boolean;
  description: string;
  input: Shape;
  /** Its result is sent as JSON text, and what it throws as a tool error. */
  run: (input: z.output<z.ZodObject<Shape>>, caller: Caller) => unknown;
}

export const tool = <Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool => {
  const { name, toolset, readOnly, description, input, run } = definition;
  const inputSchema: z.ZodRawShape = input;
  return {
    toolset,
    readOnly,
    register: (server, caller) =>
      void server.registerTool(
        name,
        { description, inputSchema, annotations: { readOnlyHint: readOnly } },
        async (given) => {
          const result: unknown = await run(z.object(input).parse(given), caller);
          return { content: [{ type: 'text', text: JSON.stringify(result) }] };
        },
      ),
  };
};

export const IN_REPO = {
  owner: z.string().describe('Repository owner'),
  repo: z.string().describe('Repository name'),
};
export const PAGED = { page: z.int().min(1).default(1), perPage: z.int().min(1).max(100).default(30) };

export const pageOf = <T>(items: T[], { page, perPage }: { page: number; perPage: number }): T[] =>
  items.slice((page - 1) * perPage, page * perPage);

export const visibleRepos = ({ site, account }: Caller): Repo[] =>
  site.store.state.repos.filter(({ isPublic, hiddenFrom }) => isPublic || !hiddenFrom?.includes(account.login));

export function repoOf({ owner, repo }: { owner: string; repo: string }, caller: Caller): Repo {
  const named = caller.site.store.repo(`${owner}/${repo}`);
  return found(
    visibleRepos(caller).find((one) => one === named),
    `404 Not Found: ${owner}/${repo}`,
  );
}
