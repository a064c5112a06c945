import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { appendFile, cp, mkdtemp, rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { freePort } from '../../services/cli/src/system/ports.js';
import { expectOneLine, Instance } from '../support/instance.js';

describe('bad input gets one line', () => {
  let adjutant: Instance;
  beforeAll(async () => void (adjutant = await Instance.create()));
  afterAll(() => adjutant.remove());

  test.each([
    ['export', {}, 'holds no data'],
    ['stat', {}, "unknown command 'stat'"],
    ['history', {}, 'Name a task'],
    ['history shop#', {}, '"shop#" names no task'],
    ['start --only leger', {}, '--only names "leger"'],
    ['start', { ADJUTANT_PORT: 'eighty' }, 'ADJUTANT_PORT must be a port number'],
    ['start', { ADJUTANT_HOME: '/dev/null/home' }, 'ADJUTANT_HOME must be a folder'],
    ['start', { ADJUTANT_BWRAP: '/bin/true' }, 'ADJUTANT_BWRAP is /bin/true'],
  ])('adjutant %s with %j', async (command, env, cause) => {
    expectOneLine(await adjutant.attempt(command.split(' '), env), cause);
  });

  test.each(['ADJUTANT_PORT', 'ADJUTANT_PLAYGROUND_PORT'])('a taken %s', async (setting) => {
    const squatter = createServer().listen(0, '127.0.0.1');
    await once(squatter, 'listening');
    const { port } = squatter.address() as AddressInfo;
    const outcome = await adjutant.attempt(['start'], { [setting]: String(port) });
    squatter.close();
    expectOneLine(outcome, `port ${port} is in use; free it, or set another ${setting}`);
  });

  test('a wrong template', async () => {
    const templates = await mkdtemp(join(tmpdir(), 'adjutant-templates-'));
    await cp(join(packageRoot(), 'templates/node-postgres'), join(templates, 'ours'), { recursive: true });
    await appendFile(join(templates, 'ours/template.yaml'), 'stage: []\n');
    const outcome = await adjutant.attempt(['start'], { ADJUTANT_TEMPLATES: templates });
    await rm(templates, { recursive: true });
    expectOneLine(outcome, 'ours/template.yaml. stage: is not a known key');
  });

  test('a NATS_URL where nothing listens, and what had started is stopped', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const outcome = await adjutant.attempt(['start'], { NATS_URL: `nats://ada:hunter2@${address}` });
    expectOneLine(outcome, `Cannot connect to NATS at ${address}`);
    expect(outcome.stderr).not.toContain('hunter2');
    expect(existsSync(join(adjutant.home, 'postgres/data/postmaster.pid'))).toBe(false);
    await expect(fetch(adjutant.playgroundUrl)).rejects.toThrow('fetch failed');
  });
});
