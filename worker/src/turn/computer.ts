import type { BackgroundCommands } from '../background/background-commands.js';
import type { Desktop } from '../desktop/desktop.js';
import type { Link } from '../gateway/link.js';
import type { Screens } from '../screen/screens.js';
import type { WarmRuntimes } from './warm-runtimes.js';

/** What every turn on this computer shares. */
export interface Computer {
  link: Link;
  commands: BackgroundCommands;
  desktop: Desktop;
  screens: Screens;
  warm: WarmRuntimes;
  /** The gateway's socket, and the loopback port that leads to it. */
  socket: string;
  port: number;
  environment: { HOME: string; PATH: string; LANG: string };
}
