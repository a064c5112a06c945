import { z } from 'zod';
import { BriefFile, WorkerPart } from './files.js';
import { Gated } from './permission.js';

/** The one sub-agent that an agent in empty mode may start. `advice` tells that agent of it. */
export const Helper = z.object({
  name: z.string(),
  description: z.string(),
  prompt: z.string(),
  advice: z.string(),
  tools: z.array(z.string()),
});
export type Helper = z.infer<typeof Helper>;

/** What one turn's agent is told and given. */
export const Brief = z.object({
  /** `empty` has no shell, no files and no built-in tool: only `tools`, and a way to start `helper`. */
  mode: z.enum(['full', 'empty']),
  instructions: z.string(),
  prompt: z.string(),
  files: z.array(BriefFile).optional(),
  /** Relative to the computer's home, and made if it is missing. Set-up steps and the agent both work there. */
  directory: z.string(),
  /** Run in order with `sh -c` before the agent starts. One that fails ends the turn as blocked. */
  setup: z.array(z.object({ name: z.string(), command: z.string() })),
  /** The home may become the project's prepared one, if the last step runs on `commit` and takes `afterSeconds`. */
  wantsHome: z.object({ commit: z.string(), branch: z.string(), afterSeconds: z.number() }).optional(),
  /** The runtime loads no instructions, skills or hooks from `directory`: `instructions` has those that count. */
  ignoresClone: z.boolean().optional(),
  /** Servers to run over stdio in `directory`, by name. */
  mcp: z
    .record(
      z.string(),
      z.object({
        command: z.string(),
        args: z.array(z.string()).optional(),
        env: z.record(z.string(), z.string()).optional(),
      }),
    )
    .optional(),
  helper: Helper.optional(),
  gated: Gated.optional(),
  /** Its background commands may outlive the turn. */
  keepsCommands: z.boolean().optional(),
  /** Who git commits as. */
  author: z.object({ name: z.string(), email: z.string() }),
  /** The worker forwards calls to these, after its half of any that has one. `parameters` is a JSON Schema. */
  tools: z.array(
    z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }),
  ),
});
export type Brief = z.infer<typeof Brief>;

export const ToolCall = z.object({
  callId: z.string().max(500),
  name: z.string().max(100),
  input: z.unknown(),
  part: WorkerPart.optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const ToolResult = z.object({
  ok: z.boolean(),
  text: z.string(),
  /** In base64, and unchecked. `text` calls them by number, and one that was lost is empty. */
  imageData: z.array(z.string()).optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** Names the transcript entry of one of `mcp` that did not start. */
export const mcpStepName = (server: string): string => `The MCP server "${server}"`;
