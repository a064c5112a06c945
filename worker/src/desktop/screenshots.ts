import type { ScreenshotOrder, ScreenshotPiece } from '#worker-protocol';
import { head, reasonOf, split } from '../text.js';
import type { Desktop } from './desktop.js';

const PIECE = 256 * 1024;

export async function screenshotPieces({ id, driving }: ScreenshotOrder, desktop: Desktop): Promise<ScreenshotPiece[]> {
  const empty = { type: 'screenshot-piece', id, data: '' } as const;
  try {
    const picture = await desktop.screenshot(driving);
    if (!picture) return [{ ...empty, end: 'driven' }];
    return [
      ...split(picture.toString('base64'), PIECE).map((data) => ({ ...empty, data })),
      { ...empty, end: 'taken' },
    ];
  } catch (error) {
    return [{ ...empty, end: 'failed', problem: head(reasonOf(error), 1000) }];
  }
}
