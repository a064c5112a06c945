import { createInterface } from 'node:readline';
import { z } from 'zod';

const Progress = z.object({
  stream: z.string().optional(),
  errorDetail: z.object({ message: z.string() }).optional(),
});

/** Reads a build or a pull to its end. The engine tells of a failure in the output, after a status of 200. */
export async function followOutput(output: NodeJS.ReadableStream, onOutput?: (text: string) => void): Promise<void> {
  for await (const line of createInterface(output)) {
    const { stream, errorDetail } = Progress.parse(JSON.parse(line || '{}'));
    if (errorDetail) throw new Error(errorDetail.message);
    if (stream) onOutput?.(stream);
  }
}
