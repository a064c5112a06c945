import type { RequestHandler } from 'express';
import { z } from 'zod';

export const faultSchema = z.strictObject({
  /** `drop` carries the request out, then cuts the connection instead of answering. */
  fault: z.literal([500, 429, 'drop']),
  method: z.string().toUpperCase().optional(),
  /** How the request's path ends, such as `/pulls` or `/git-receive-pack`. */
  path: z.string().default(''),
  count: z.int().positive().default(1),
});
export type Fault = z.infer<typeof faultSchema>;

/** Spends the first waiting fault that matches each request. */
export function injectFaults(faults: Fault[]): RequestHandler {
  return (request, response, next) => {
    const match = faults.find(
      ({ method = request.method, path }) => method === request.method && request.path.endsWith(path),
    );
    if (!match) return next();
    if (--match.count === 0) faults.splice(faults.indexOf(match), 1);
    switch (match.fault) {
      case 500:
        return void response.status(500).json({ message: 'Server Error' });
      case 429:
        return void response
          .status(429)
          .set('retry-after', '1')
          .json({ message: 'You have exceeded a secondary rate limit. Please wait before you try again.' });
      case 'drop':
        response.end = () => response.destroy();
        return next();
    }
  };
}
