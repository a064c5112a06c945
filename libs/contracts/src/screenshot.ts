import { z } from 'zod';

/** The gateway that holds the computer's line answers here. */
export const screenshotSubject = (computerId: string): string => `worker.${computerId}.screenshot`;

/** Long enough to start a desktop. */
export const SCREENSHOT_MS = 45_000;

/** The picture is put in `blob`. `driving` says that the person who asks controls the screen. */
export const ScreenshotWish = z.object({ blob: z.string(), driving: z.boolean() });
export type ScreenshotWish = z.infer<typeof ScreenshotWish>;

/** `problem` may be the computer's own words. */
export const ScreenshotOutcome = z.object({
  end: z.enum(['taken', 'driven', 'failed']),
  problem: z.string().optional(),
});
export type ScreenshotOutcome = z.infer<typeof ScreenshotOutcome>;
