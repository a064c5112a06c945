import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { launchBrowser, openPage } from '../support/browser.js';
import { startInstance } from '../support/instance.js';
import { exportOf, FOOTER_REQUEST } from '../support/job.js';

let instance, browser;
beforeAll(async () => {
  instance = await startInstance();
  browser = await launchBrowser();
});
afterAll(async () => {
  await browser?.close();
  await instance?.remove();
});

test('a newcomer clicks from the first message, through a Decline and a second try, to the diff', async () => {
  const { page, problems } = await openPage(browser, instance.playgroundUrl);
  const thread = page.getByRole('region', { name: 'Thread' });
  const answer = (card, button) =>
    thread.getByRole('article').filter({ hasText: card }).getByRole('button', { name: button, exact: true }).click();

  await page.getByRole('button', { name: FOOTER_REQUEST }).click();
  await answer('public/index.html', 'Decline');
  await thread.getByText('Task #1 needs your input.').first().waitFor();

  await thread.getByRole('textbox', { name: 'Reply in thread' }).fill('Go on, add a footer');
  await page.keyboard.press('Enter');
  await answer('public/index.html', 'Approve');
  await answer('Adds a footer to the home page', 'Approve');
  await thread.getByText('the verifier passed its head').waitFor();

  expect((await exportOf(instance)).tasks).toMatchObject([{ status: 'done' }]);
  await thread.getByRole('link', { name: 'Pull request #2' }).first().click();
  await page.getByRole('region', { name: 'Files changed' }).getByText('<footer>').first().waitFor();
  expect(problems).toEqual([]);
});
