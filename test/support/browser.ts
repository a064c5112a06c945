import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = ['chromium', 'chromium-browser'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.ADJUTANT_CHROMIUM || onPath.find((file) => existsSync(file));
  if (!found)
    throw new Error('Chromium is not on PATH. Install it (apt-get install chromium) or set ADJUTANT_CHROMIUM.');
  return found;
}

/** A headless Chromium that can reach only loopback. */
export const launchBrowser = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });

/** `problems` gathers uncaught errors and breaches of the content security policy. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) problems.push(message.text());
  });
  page.setDefaultTimeout(100_000);
  await page.goto(url);
  return { page, problems };
}
