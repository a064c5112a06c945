import { z } from 'zod';

/** The most that one tool call can carry. */
export const MAX_PART_BYTES = 10 * 1024 * 1024;

/** A file that came with the prompt. Unless it has a `problem`, the gateway serves it by its place in the list. */
export const BriefFile = z.object({ name: z.string(), problem: z.string().optional() });
export type BriefFile = z.infer<typeof BriefFile>;

export const ARTIFACT_TOOL = 'publish_artifact';
export const VERDICT_TOOL = 'report_verdict';
export const VERDICT_SCREENSHOTS = { count: 6, bytes: 2 * 1024 * 1024 } as const;

/** Bytes in base64, or a code for why there are none. */
const FilePart = z.object({ bytes: z.string().optional(), problem: z.string().max(100).optional() });
export type FilePart = z.infer<typeof FilePart>;

/** What the worker's half of a tool adds to the call: one file, or several. */
export const WorkerPart = FilePart.extend({ files: z.array(FilePart).max(VERDICT_SCREENSHOTS.count).optional() });
export type WorkerPart = z.infer<typeof WorkerPart>;
