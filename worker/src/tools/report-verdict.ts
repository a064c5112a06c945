import { z } from 'zod';
import { VERDICT_SCREENSHOTS } from '#worker-protocol';
import type { LocalHalf } from './local-half.js';
import { readPart } from './read-part.js';

const Input = z.object({ screenshots: z.array(z.string()).max(VERDICT_SCREENSHOTS.count) });

export const reportVerdict: LocalHalf = async (input, { cwd, forward }) => {
  const paths = Input.safeParse(input).data?.screenshots ?? [];
  return forward({ files: await Promise.all(paths.map((path) => readPart(path, cwd, VERDICT_SCREENSHOTS.bytes))) });
};
