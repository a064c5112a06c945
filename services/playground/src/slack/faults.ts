import { z } from 'zod';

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
