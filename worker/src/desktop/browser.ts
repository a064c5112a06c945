import { existsSync } from 'node:fs';
import { mkdir, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { familyOf, statusOf } from '../turn/processes.js';

const CLOSE_MS = 25_000;
const LOCKS = ['SingletonLock', 'SingletonSocket', 'SingletonCookie'];

/** Chromium refuses this port, so what is sent there goes nowhere. */
const NOWHERE = 'http://127.0.0.1:9/';
const CALLING_HOME = [
  'AutofillServerCommunication',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  'Translate',
];

const FIRST_PREFERENCES = {
  browser: { custom_chrome_frame: true },
  // Whatever a person types during a take-over would otherwise be offered to the agent later.
  credentials_enable_service: false,
  autofill: { profile_enabled: false, credit_card_enabled: false },
  // The search engine's own would be fetched for every new tab.
  newtab_page_location_override: 'about:blank',
  search: { suggest_enabled: false },
  safebrowsing: { enabled: false },
  signin: { allowed: false },
  net: { network_prediction_options: 2 },
};

const profileIn = (home: string): string => join(home, '.config', 'chromium');

export const browserFlags = (home: string, proxyPort: number): string[] => [
  `--user-data-dir=${profileIn(home)}`,
  `--proxy-server=http://127.0.0.1:${proxyPort}`,
  '--proxy-bypass-list=0.0.0.0',
  // The computer is the sandbox, and has no right to make another. The second flag drops the warning about that.
  ...['--no-sandbox', '--test-type'],
  ...['--disable-gpu', '--disable-dev-shm-usage', '--disable-smooth-scrolling', '--start-maximized'],
  ...['--no-first-run', '--no-default-browser-check', '--hide-crash-restore-bubble'],
  // Together these keep logins: there is no keyring, and cookies with no expiry last only in a restored session.
  ...['--password-store=basic', '--restore-last-session'],
  ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings'],
  ...['--disable-domain-reliability', '--disable-breakpad', '--allow-browser-signin=false'],
  `--disable-features=${CALLING_HOME.join(',')}`,
  // These have no switch that turns them off.
  ...['gaia-url', 'gcm-checkin-url', 'component-updater=url-source'].map((flag) => `--${flag}=${NOWHERE}`),
];

/** For when no browser runs. A lock left by a kill names a host or process that Chromium may take for alive. */
export async function prepareProfile(home: string): Promise<void> {
  const preferences = join(profileIn(home), 'Default', 'Preferences');
  await mkdir(dirname(preferences), { recursive: true });
  if (!existsSync(preferences)) await writeFile(preferences, JSON.stringify(FIRST_PREFERENCES));
  await Promise.all(LOCKS.map((lock) => rm(join(profileIn(home), lock), { force: true })));
}

/** Chromium saves cookies only every half minute, and when it quits on SIGINT. */
export async function closeBrowser(home: string): Promise<void> {
  const lock = await readlink(join(profileIn(home), 'SingletonLock')).catch(() => '');
  const pid = Number(lock.split('-').at(-1));
  if ((await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '')) !== 'chromium\n') return;
  // One of its helpers holds the cookies, and may outlast it.
  const family = [...(await familyOf([], [pid]))];
  const isOpen = async (): Promise<boolean> => (await Promise.all(family.map(statusOf))).some(Boolean);
  try {
    process.kill(pid, 'SIGINT');
  } catch {
    return;
  }
  for (const deadline = Date.now() + CLOSE_MS; Date.now() < deadline && (await isOpen());) await delay(50);
}
