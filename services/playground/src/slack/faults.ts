import { z } from 'zod';

/** What faults and the list of calls name the file host's two requests. */
export const DOWNLOAD = 'file-download';
export const UPLOAD = 'file-upload';

export const loopbackUrl = z.url({
  protocol: /^http$/,
  hostname: /^(127\.0\.0\.1|localhost)$/,
  error: 'must be an http URL on this machine',
});

const target = {
  method: z.string().min(1),
  times: z.int().positive().default(1),
  /** Only calls whose arguments, as JSON, hold this text. */
  containing: z.string().optional(),
};

export const faultSchema = z.discriminatedUnion('kind', [
  z.strictObject({ ...target, kind: z.literal('rate_limit'), retry_after: z.int().nonnegative().default(1) }),
  z.strictObject({ ...target, kind: z.literal('server_error') }),
  z.strictObject({ ...target, kind: z.literal('error'), error: z.string().min(1) }),
  z.strictObject({ ...target, kind: z.literal('drop_response') }),
  z.strictObject({ ...target, method: z.literal(DOWNLOAD), kind: z.literal('sign_in_page') }),
  z.strictObject({ ...target, method: z.literal(DOWNLOAD), kind: z.literal('redirect'), to: loopbackUrl }),
]);
export type Fault = z.output<typeof faultSchema>;
export type FaultRequest = z.input<typeof faultSchema>;

export class Faults {
  #waiting: Fault[] = [];

  add(fault: Fault): void {
    this.#waiting.push(fault);
  }

  clear(): void {
    this.#waiting = [];
  }

  take(method: string, args: object): Fault | undefined {
    const fault = this.#waiting.find(
      (fault) => fault.method === method && JSON.stringify(args).includes(fault.containing ?? ''),
    );
    if (fault && --fault.times === 0) this.#waiting = this.#waiting.filter((other) => other !== fault);
    return fault;
  }
}
