import { ContentBlockSchema, type ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

export interface McpTool {
  name: string;
  title?: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** The server's own claim. */
  readOnly: boolean;
}

export interface McpResult {
  content: ContentBlock[];
  structuredContent?: Record<string, unknown>;
  isError: boolean;
}

const lenient = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const Fields = z.record(z.string(), z.unknown());

export const ToolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

const ListedTool = z.object({
  name: z.string().min(1).max(200),
  title: lenient(z.string()),
  description: lenient(z.string()),
  inputSchema: lenient(Fields),
  annotations: lenient(z.object({ title: lenient(z.string()), readOnlyHint: z.unknown().optional() })),
  execution: lenient(z.object({ taskSupport: z.unknown().optional() })),
});

/** One odd tool does not cost the others. Those that run only as MCP tasks cannot be called, and are left out. */
export function toolsOf(listed: unknown[]): McpTool[] {
  const tools = new Map<string, McpTool>();
  for (const entry of listed) {
    const tool = ListedTool.safeParse(entry).data;
    if (!tool || tool.execution?.taskSupport === 'required') continue;
    const { name, annotations, title = annotations?.title, description = '', inputSchema = { type: 'object' } } = tool;
    // A name that is listed twice reads only if both say so.
    const readOnly = annotations?.readOnlyHint === true && (tools.get(name)?.readOnly ?? true);
    tools.set(name, { name, title, description, inputSchema, readOnly });
  }
  return [...tools.values()];
}

const Answer = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: lenient(Fields),
  isError: z.boolean().nullish(),
});

const UNREADABLE: ContentBlock = { type: 'text', text: '[A part of the answer could not be read.]' };

export function resultOf(answer: unknown): McpResult {
  const { content, structuredContent, isError } = Answer.parse(answer);
  const blocks = (content ?? []).map((block) => ContentBlockSchema.safeParse(block).data ?? UNREADABLE);
  return { content: blocks, structuredContent, isError: Boolean(isError) };
}
