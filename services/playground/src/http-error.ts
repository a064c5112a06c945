import type { ErrorRequestHandler } from 'express';
import { ZodError } from 'zod';
import { logger, messageOf } from '#platform';

const log = logger('playground');

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const problemsOf = (error: ZodError): string[] =>
  error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));

export const answerErrors: ErrorRequestHandler = (error: unknown, request, response, next) => {
  if (response.headersSent) return next(error);
  if (error instanceof ZodError) return void response.status(400).json({ error: problemsOf(error).join('; ') });
  // Express's body parsers mark their errors with a status too.
  const status = (error as Partial<HttpError> | undefined)?.status;
  if (!status) log.error({ err: error, path: request.path }, 'request failed');
  response.status(status ?? 500).json({ error: messageOf(error) });
};
