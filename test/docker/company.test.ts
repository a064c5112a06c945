import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { buildImage } from '../../services/computers/src/providers/docker/image/build.js';
import { listening, makeCertificates } from '../support/company.js';
import { engine, removeObjectsOf } from '../support/engine.js';
import { writeProbeProduct } from '../support/probes.js';
import { bash, useScripted } from '../support/scripted.js';

const folder = mkdtempSync(join(tmpdir(), 'company-'));
const { caFile, tls } = makeCertificates(folder);
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs each client against a site on the computer's own loopback, whose certificate is from the company's CA. */
const trying = (clients: object) => `node - <<'END'
const [https, util, child_process] = ['https', 'util', 'child_process'].map(require);
const site = https.createServer(${JSON.stringify(tls)}, (request, response) =>
  response.end(request.url.includes('/refs') ? 'a'.repeat(40) + '\\trefs/heads/trusted\\n' : 'trusted'));
site.listen(8443, async () => {
  for (const [name, command] of ${JSON.stringify(Object.entries(clients))}) {
    const { stdout, stderr } = await util.promisify(child_process.exec)('site=https://localhost:8443; ' + command).catch((error) => error);
    console.log(name + ': ' + (/(^|[/>])trusted/.test(stdout) ? 'trusted' : stderr.slice(-300) + stdout.slice(0, 300)));
  }
  process.exit();
});
END`;
const CLIENTS = {
  curl: 'curl -sS $site',
  git: 'git ls-remote $site/repo',
  node: `node -e "fetch('$site').then((answer) => answer.text()).then(console.log)"`,
};
const CHROMIUM =
  'env -i HOME=/tmp timeout 45 /usr/bin/chromium --headless --no-first-run --no-sandbox --disable-gpu --disable-background-networking --dump-dom $site';

describe.each([
  ['docker', { ...CLIENTS, chromium: CHROMIUM }],
  ['sandbox', CLIENTS],
])("on %s, the company's CA", (provider, clients) => {
  afterAll(async () => {
    await rig.instance.stop();
    await removeObjectsOf(rig.instance.home);
  });
  const rig = useScripted({
    ...engine.env,
    ADJUTANT_COMPUTERS: provider,
    ADJUTANT_CA_FILE: caFile,
    ADJUTANT_PRIVATE_HOSTS: '127.0.0.1',
  });

  test(`is trusted by ${Object.keys(clients).join(', ')}`, async () => {
    const call = bash(trying(clients));
    const [result] = await rig.makeCalls([{ ...call, input: { ...call.input, initial_wait: 120 } }]);
    expect(result).toContain(
      Object.keys(clients)
        .map((name) => `${name}: trusted`)
        .join('\n'),
    );
  });

  test('is trusted by the gateway', async () => {
    const site = await listening(
      createServer(tls, (_request, response) => response.setHeader('content-type', 'text/plain').end('Inside news')),
    );
    const [result] = await rig
      .makeCalls([{ tool: 'web_fetch', input: { url: `https://127.0.0.1:${site.port}/` } }])
      .finally(site.stop);
    expect(result).toContain('Inside news');
  });
});

describe('a build', () => {
  const image = `adjutant-test-${randomUUID()}`;
  const build = async (env, base, onOutput?) =>
    buildImage(new Settings({ ...engine.env, ADJUTANT_COMPUTER_IMAGE: image, ...env }), {
      ...(await writeProbeProduct(join(folder, 'product'))),
      base,
      onOutput,
    });

  // Port 9 is on the loopback of the engine or of the build, where nothing listens.
  test('pulls its base from the mirror', () =>
    expect(build({ ADJUTANT_IMAGE_MIRROR: '127.0.0.1:9/hub' }, 'acme/base')).rejects.toThrow(
      /could not be built from acme\/base: .*127\.0\.0\.1:9\/v2/,
    ));

  test('asks the proxy for the packages that its base lacks', async () => {
    const container = await engine.docker.createContainer({
      Image: engine.base,
      Cmd: ['dpkg', '--remove', 'less'],
      NetworkDisabled: true,
    });
    await container.start();
    await container.wait();
    await container.commit({ repo: `${image}-base` });
    await container.remove();
    let output = '';
    const building = build({ ADJUTANT_PROXY: 'http://127.0.0.1:9' }, `${image}-base`, (text) => (output += text));
    await expect(building).rejects.toThrow('returned a non-zero code');
    await engine.docker.getImage(`${image}-base`).remove({ force: true });
    expect(output).toContain('Could not connect to 127.0.0.1:9');
  });
});
