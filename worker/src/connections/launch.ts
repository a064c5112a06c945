import { z } from 'zod';

/** What a wrapper tells the worker. */
export const WrapperCall = z.union([
  z.object({ command: z.string(), args: z.array(z.string()) }),
  z.object({ runId: z.uuid(), exitCode: z.number() }),
]);
export type WrapperCall = z.infer<typeof WrapperCall>;

/** The worker's answer to the first: how to start the real tool. */
export interface Launch {
  runId: string;
  path: string;
  env: Record<string, string>;
  secrets: string[];
}
