import { z } from 'zod';
import { MAX_PART_BYTES } from '#worker-protocol';
import type { LocalHalf } from './local-half.js';
import { readPart } from './read-part.js';

const Input = z.object({ path: z.string() });

export const sendFile: LocalHalf = async (input, { cwd, forward }) => {
  const path = Input.safeParse(input).data?.path;
  return forward(path === undefined ? undefined : await readPart(path, cwd, MAX_PART_BYTES));
};
