import type { Request, Response } from 'express';
import { z } from 'zod';
import { validationFailed } from '../errors.js';

const textUpTo = (max: number): z.ZodString =>
  z.string().refine((text) => [...text].length <= max, `is too long (maximum is ${max} characters)`);
const notBlank = (schema: z.ZodString): z.ZodString => schema.regex(/\S/, 'cannot be blank');

export const titleText = notBlank(textUpTo(256));
export const bodyText = textUpTo(65_536);
export const commentText = notBlank(bodyText);

/** Parses, or fails with GitHub's 422. */
export function validated<T>(resource: string, schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  throw validationFailed(
    ...parsed.error.issues.map(({ path, code, message }) => {
      const field = path.join('.');
      return { resource, field, code: code === 'custom' ? code : ('invalid' as const), message: `${field} ${message}` };
    }),
  );
}

const paging = z.object({
  page: z.coerce.number().int().positive().catch(1),
  per_page: z.coerce.number().int().positive().catch(30),
});

export function sendPage(origin: string, request: Request, response: Response, items: unknown[]): void {
  response.json(pageOf(origin, request, response, items));
}

/** The page that was asked for. It sets the link to the next one. */
export function pageOf<T>(origin: string, request: Request, response: Response, items: T[]): T[] {
  const { page, per_page } = paging.parse(request.query);
  const size = Math.min(per_page, 100);
  if (items.length > page * size) {
    const next = new URL(request.originalUrl, origin);
    next.searchParams.set('page', String(page + 1));
    response.links({ next: next.href });
  }
  return items.slice((page - 1) * size, page * size);
}

export const stateFilter = z.enum(['open', 'closed', 'all']).default('open');
