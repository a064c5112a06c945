import type { Turn } from '#contracts';
import type { Context } from '#eventing';

/** A paragraph of instructions that only some turns get. */
export type Addition = (turn: Turn, context: Context) => Promise<string | undefined> | string | undefined;

export const ADDITIONS: Addition[] = [];
