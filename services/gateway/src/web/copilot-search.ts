import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { z } from 'zod';
import { Refusal, type CopilotAccess } from '#contracts';
import { clip, messageOf } from '#platform';

/** Copilot's search is a tool on the MCP server that GitHub hosts beside the models. GitHub does not document it. */
const PATH = '/mcp/x/web_search/readonly';
const TOOL = 'web_search';
// A turn waits for the first, and a model writes the answer to the second.
const ASK_MS = 3000;
const SEARCH_MS = 90_000;

const Result = z.object({
  content: z.array(z.object({ text: z.string().optional() })),
  isError: z.boolean().optional(),
});
const Citation = z.object({ url_citation: z.object({ url: z.string(), title: z.string().optional() }).optional() });
const Answer = z.object({ text: z.object({ value: z.string(), annotations: z.array(Citation).nullish() }) });

async function withServer<T>(
  { apiUrl, token }: CopilotAccess,
  ms: number,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  // Loaded late, as most installations never need it.
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  const client = new Client({ name: 'adjutant', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` }, redirect: 'error' } as const;
  // Closing fails whatever is still waiting.
  const deadline = setTimeout(() => void client.close(), ms);
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(apiUrl + PATH), { requestInit }));
    return await work(client);
  } finally {
    clearTimeout(deadline);
    await client.close();
  }
}

/** Throws when the server is absent, or will not talk to this payer. */
export const copilotOffersSearch = (access: CopilotAccess): Promise<boolean> =>
  withServer(access, ASK_MS, async (client) => (await client.listTools()).tools.some(({ name }) => name === TOOL));

/** An answer with its sources under it. One of any other shape is passed on as it came. */
function withSources(output: string): string {
  try {
    const { value, annotations } = Answer.parse(JSON.parse(output)).text;
    const sources = (annotations ?? []).flatMap(({ url_citation: cited }) =>
      cited ? [`- ${cited.title ?? 'Source'}: ${cited.url}`] : [],
    );
    return [value, ...new Set(sources)].join('\n');
  } catch {
    return output;
  }
}

export async function searchCopilot(access: CopilotAccess, query: string): Promise<string> {
  const hide = (text: string): string => text.replaceAll(access.token, '[token]');
  try {
    const { content, isError } = Result.parse(
      await withServer(access, SEARCH_MS, (client) =>
        client.callTool({ name: TOOL, arguments: { query } }, undefined, { timeout: SEARCH_MS }),
      ),
    );
    const output = content.map(({ text = '' }) => withSources(text)).join('\n');
    if (isError) throw new Error(output);
    return hide(output);
  } catch (error) {
    throw new Refusal('search-failed', `Copilot's web search failed: ${clip(hide(messageOf(error)), 300)}`);
  }
}
