import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { afterEach, expect, test } from '@jest/globals';
import { launchBrowser, openPage } from '../support/browser.js';
import { addFile, bytesOf, png, share } from '../support/files.js';
import { ThreadView } from '../support/job.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted();
afterEach(() => rig.playground.clearFaults());

const MB = 1024 * 1024;
const sumOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const send = (path, name?) => ({ tool: 'send_file', input: { path, name } });
const pathsIn = (prompt) => [...prompt.matchAll(/^- (\/\S+)/gm)].map(([, path]) => path);

async function threadWith(text, files, where = {}) {
  const { channel, ts } = await share(rig.playground, text, files, where);
  return new ThreadView(rig.instance, channel, ts);
}

test('files reach the workspace and images the model, whatever their names and despite a busy Slack', async () => {
  const [picture, large, page] = [png(), randomBytes(10 * MB), '<!DOCTYPE html><title>Slack</title>Sign in'];
  await rig.playground.fault({ method: 'files.info', kind: 'server_error' });
  await rig.playground.fault({ method: 'file-download', kind: 'rate_limit', retry_after: 0, containing: 'shot' });
  await rig.playground.fault({ method: 'file-download', kind: 'server_error', containing: 'passwd' });
  const paths = () => pathsIn(rig.model.requests[0].prompt);
  const steps = [() => bash(`sha256sum ${paths().join(' ')}`), () => ({ tool: 'view', input: { path: paths()[0] } })];
  rig.model.script = () => steps.shift()?.() ?? { text: 'Seen.' };
  const thread = await threadWith('Look', [
    { name: '-shot\0.png', content: picture },
    { name: '../../etc/passwd', content: large },
    { name: 'page.html', content: page, check_file_info: true },
    { name: 'page.html', content: '' },
    { name: 'not an image.png', content: 'words' },
    { name: 'sixth.txt' },
  ]);
  await thread.waitForText('Seen.');

  const [sums] = rig.model.requests[1].results;
  expect(paths().map((path) => /\/workspace\/attachments\/\w+\/([^/]+)$/.exec(path)[1])).toEqual([
    ...['shot_.png', 'etc_passwd', 'page.html', 'page-2.html', 'not_an_image.png'],
  ]);
  expect(sums.match(/\b[0-9a-f]{64}\b/g)).toEqual([picture, large, page, '', 'words'].map(sumOf));
  expect(rig.model.requests[0].images).toEqual([picture]);
  expect(rig.model.requests.at(-1).images).toEqual([picture, picture]);
  expect(rig.model.requests[0].prompt).toMatch(/sixth\.txt is missing.*5 files/);
  await thread.waitForText('I could not read “sixth.txt”: I take 5 files from a message.');
});

test('the person and the agent hear why each file is missing, also of an error disguised as 200', async () => {
  rig.model.script = () => ({ text: 'Noted.' });
  const deleted = await addFile(rig.playground, { name: 'gone.txt' });
  // Slack is busy for a moment, and the file is deleted meanwhile.
  await rig.playground.fault({ method: 'files.info', kind: 'rate_limit', times: 1000, containing: deleted });
  await rig.playground.fault({ method: 'file-download', kind: 'sign_in_page', containing: 'spec.pdf' });
  const thread = await threadWith('', [
    { name: 'spec.pdf', content: '%PDF-1.7' },
    { name: 'liar.bin', content: Buffer.alloc(10 * MB + 1), size: 5 },
    { name: '<!channel> plan', external_url: `${rig.playground.url}/elsewhere` },
    deleted,
    { name: 'fine.txt' },
  ]);
  await rig.playground.post(`/slack/files/${deleted}/delete`);
  await rig.playground.waitForCall('file-download', ({ fault }) => fault === 'sign_in_page');
  await rig.playground.clearFaults();
  await thread.waitForText('Noted.');

  expect((await thread.waitForText('spec.pdf')).text.split('\n')).toEqual([
    expect.stringMatching(/“spec\.pdf”: .*sign-in page.*files:read/),
    expect.stringMatching(/“liar\.bin”: it is larger than 10 MB/),
    expect.stringMatching(/“&lt;!channel&gt; plan”: .*outside Slack/),
    expect.stringMatching(/“gone\.txt”: it has been deleted/),
  ]);
  const [{ prompt }] = rig.model.requests;
  expect(prompt).toMatch(/only files, with no words[^]*spec\.pdf is missing.*files:read/);
  expect(pathsIn(prompt)).toEqual([expect.stringMatching(/fine\.txt$/)]);
});

test('a redirect away from the file host is not followed', async () => {
  rig.model.script = () => ({ text: 'Noted.' });
  const to = `${rig.playground.url}/slack/api/team.info`;
  await rig.playground.fault({ method: 'file-download', kind: 'redirect', to });
  const thread = await threadWith('Look', [{ name: 'moved.txt' }]);
  await thread.waitForText('Slack sent me to another site');
  await thread.waitForText('Noted.');
  expect(await rig.playground.calls('team.info')).toEqual([]);
});

test('send_file uploads once though answers are lost, and failures are told to both', async () => {
  await rig.playground.fault({ method: 'file-upload', kind: 'server_error' });
  await rig.playground.fault({ method: 'files.completeUploadExternal', kind: 'drop_response' });
  await rig.playground.fault({
    method: 'files.getUploadURLExternal',
    kind: 'error',
    error: 'missing_scope',
    containing: 'barred',
  });
  let thread;
  const [made, ...results] = await rig.makeCalls(
    [
      bash(
        `head -c ${10 * MB} /dev/urandom > full.bin; head -c ${10 * MB + 1} /dev/zero > over.bin; sha256sum full.bin`,
      ),
      send('~/workspace/full.bin', '../report.bin'),
      send('over.bin'),
      send('nothing.txt'),
      send('full.bin', 'barred.bin'),
      bash(
        `for p in 0 ../0; do curl -s -H "Authorization: Bearer $(echo $http_proxy | sed 's/.*turn://;s/@.*//')" "http://\${http_proxy##*@}/files/$p" --path-as-is; done`,
      ),
    ],
    async (text) => (thread = await rig.ask(text)),
  );

  expect(results).toEqual([
    'The file is in the thread.',
    ...['larger than 10 MB', 'no such file', 'files:write'].map((why) => expect.stringContaining(why)),
    expect.stringMatching(/(This turn has no such file\.\s+){2}/),
  ]);
  for (const name of ['over.bin', 'nothing.txt', 'barred.bin']) await thread.waitForText(`I could not send “${name}”`);
  const shared = (await thread.replies()).filter(({ files }) => files);
  expect(shared).toMatchObject([{ username: 'Chief of Staff', files: [{ name: 'report.bin' }] }]);
  expect(made).toContain(sumOf(await bytesOf(rig.playground, shared[0].files[0])));
});

test('the person is told when the model refuses an image, and a file comes below what was said', async () => {
  // With the preview lost, only the upload can put the words first.
  await rig.playground.fault({ method: 'chat.startStream', kind: 'server_error', containing: 'refused an image' });
  rig.model.script = ({ images, results, prompt }) => {
    if (images.length) return { status: 400, message: 'Could not process image' };
    return results.length ? { text: 'Back to you.' } : send(pathsIn(prompt)[0]);
  };
  const thread = await threadWith('Return this', [{ name: 'cut.png', content: png().subarray(0, 60) }]);
  const reply = await thread.waitForText('Back to you.');
  expect(reply.text.match(/refused an image/g)).toHaveLength(1);
  const below = (await thread.replies()).filter(({ ts, files }) => files && ts > reply.ts);
  expect(below).toMatchObject([{ files: [{ name: 'cut.png' }] }]);
});

test('in the page, a newcomer attaches files, sees the picture and downloads the answer', async () => {
  const browser = await launchBrowser();
  try {
    const { page, problems } = await openPage(browser, rig.instance.playgroundUrl);
    const channel = page.getByRole('region', { name: 'Channel' });
    const thread = page.getByRole('region', { name: 'Thread' });
    const picture = png(120);
    await channel.getByLabel('Attach files').setInputFiles([
      { name: 'shot.png', mimeType: 'image/png', buffer: picture },
      { name: 'page.html', mimeType: 'text/html', buffer: Buffer.from('<script>alert(1)</script>') },
      { name: 'oops.txt', mimeType: 'text/plain', buffer: Buffer.from('oops') },
    ]);
    await channel.getByRole('textbox').fill('Checksum these files');

    await channel.getByRole('button', { name: 'Remove oops.txt' }).click();
    await channel.getByRole('textbox').press('Enter');

    const downloading = page.waitForEvent('download');
    await thread.getByRole('link', { name: /checksums\.txt/ }).click();
    const sums = await readFile(await (await downloading).path(), 'utf8');
    expect(sums.trim().split('\n')).toEqual([
      expect.stringContaining(sumOf(picture)),
      expect.stringMatching(/page\.html$/),
    ]);
    await page.waitForFunction(() => document.querySelector('.thread .shared-file img').naturalWidth === 120);

    const link = await thread.getByRole('link', { name: /page\.html/ }).getAttribute('href');
    const { headers } = await fetch(rig.instance.playgroundUrl + link);
    expect(headers.get('content-type')).toBe('application/octet-stream');
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});
