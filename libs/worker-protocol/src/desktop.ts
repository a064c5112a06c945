export const SCREEN = { width: 1280, height: 800 } as const;

/** Where Debian puts the desktop's programs. Its `chromium` command is passed over, since that adds flags of its own. */
export const DESKTOP_PROGRAMS = {
  server: 'usr/bin/Xtigervnc',
  windowManager: 'usr/bin/jwm',
  browser: 'usr/lib/chromium/chromium',
  files: 'usr/bin/thunar',
  terminal: 'usr/bin/xfce4-terminal',
  input: 'usr/bin/xdotool',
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
