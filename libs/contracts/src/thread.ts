import { z } from 'zod';
import { textOwnerOf, Turn } from './turn.js';

/** Where what others said before a turn's message is kept. It goes by the id, so a turn made from this one has none. */
export const heardId = (turnId: string): string => `heard-${turnId}`;
export const heardRef = ({ id, agent }: Pick<Turn, 'id' | 'agent'>): string => `${textOwnerOf(agent)}.${heardId(id)}`;

/** A tool call as it begins, over core NATS. `number` counts the turn's calls. Only a private turn's has a `detail`. */
export const ToolStep = z.object({
  turnId: Turn.shape.id,
  number: z.number().int().min(1),
  tool: z.string(),
  detail: z.string().optional(),
});
export type ToolStep = z.infer<typeof ToolStep>;
export const TOOL_STEPS = 'tool-steps';
