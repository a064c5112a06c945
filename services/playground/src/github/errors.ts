import { HttpError } from '../http-error.js';

/** A refusal, in the shape of GitHub's error bodies. */
export class ApiError extends HttpError {
  constructor(
    status: number,
    message: string,
    readonly errors?: Problem[],
  ) {
    super(status, message);
  }
}

interface Problem {
  resource: string;
  code: 'invalid' | 'custom' | 'missing_field' | 'unprocessable';
  field?: string;
  message?: string;
}

export const validationFailed = (...problems: Problem[]): ApiError => new ApiError(422, 'Validation Failed', problems);

export function found<T>(value: T | undefined, message = 'Not Found'): T {
  if (value === undefined) throw new ApiError(404, message);
  return value;
}

/** Express's body parsers throw errors that carry a status too. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const { status = 500, message = String(error) } = error as { status?: number; message?: string };
  return new ApiError(status, message);
}
