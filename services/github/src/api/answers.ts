import { z } from 'zod';
import { explainFailure } from './failures.js';

type Request = Promise<{ data: unknown; headers: { link?: string } }>;

export interface Answered<T> {
  data: T;
  link?: string;
}

export async function answered<T>(answer: z.ZodType<T>, request: Request, repo?: string): Promise<Answered<T>> {
  const { data, headers } = await request.catch((error: unknown) => {
    throw explainFailure(error, repo);
  });
  const result = answer.safeParse(data);
  if (!result.success) throw new Error(`GitHub gave an unexpected answer: ${z.prettifyError(result.error)}`);
  return { data: result.data, link: headers.link };
}

export const parsed = async <T>(answer: z.ZodType<T>, request: Request, repo?: string): Promise<T> =>
  (await answered(answer, request, repo)).data;
