import { z } from 'zod';

export const SCREEN = { width: 1280, height: 800 } as const;

/** Where Debian puts the desktop's programs. Its `chromium` command is passed over, since that adds flags of its own. */
export const DESKTOP_PROGRAMS = {
  server: 'usr/bin/Xtigervnc',
  windowManager: 'usr/bin/jwm',
  browser: 'usr/lib/chromium/chromium',
  files: 'usr/bin/thunar',
  terminal: 'usr/bin/xfce4-terminal',
  input: 'usr/bin/xdotool',
  keymap: 'usr/bin/xkbcomp',
  camera: 'usr/bin/maim',
} as const;

/** A system that lacks those programs has them unpacked in a folder, which its computers see at `mount`. */
export const UNPACKED_DESKTOP = {
  /** Below the cache. */
  folder: 'desktop',
  mount: '/opt/desktop',
  /** In the folder, once they are all there. */
  root: 'programs',
  /** In the folder, after a fetch that failed: why. */
  problem: 'problem',
  /** In the root: an index of image formats, which an installation would have made. */
  imageLoaders: 'loaders.cache',
} as const;

/** A PNG of a screen full of noise, which does not compress. */
export const MAX_SCREENSHOT_BYTES = SCREEN.width * SCREEN.height * 5;

/** For a person. `driving` says that they control the screen themselves. */
export const ScreenshotOrder = z.object({ type: z.literal('screenshot'), id: z.uuid(), driving: z.boolean() });
export type ScreenshotOrder = z.infer<typeof ScreenshotOrder>;

/** The picture comes in pieces of base64, since a message is small. `end` is on the last. */
export const ScreenshotPiece = z.object({
  type: z.literal('screenshot-piece'),
  id: z.uuid(),
  data: z.string(),
  end: z.enum(['taken', 'driven', 'failed']).optional(),
  problem: z.string().max(1000).optional(),
});
export type ScreenshotPiece = z.infer<typeof ScreenshotPiece>;
