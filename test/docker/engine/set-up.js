// Runs once before the Docker tests. Whatever it cannot get fails them all.
import { createHash } from 'node:crypto';
import { packageRoot, Settings } from '#platform';
import { connectTo } from '../../../dist/services/computers/src/providers/docker/engine.js';
import { buildImage } from '../../../dist/services/computers/src/providers/docker/image/build.js';
import findPrograms from '../../../scripts/jest-setup.js';
import { importBaseImage } from './base-image.js';
import { startEngine } from './engine.js';
import tearDown from './tear-down.js';

export default async function setUp() {
  const { ADJUTANT_CACHE, ADJUTANT_TEST_ENGINE: shared } = process.env;
  const { cache } = new Settings({ ADJUTANT_CACHE });
  globalThis.testEngine = shared ? undefined : await startEngine(cache);
  try {
    const host = shared || globalThis.testEngine.host;
    const docker = connectTo(host, 0);
    await docker.ping();
    const [base] = await Promise.all([importBaseImage(docker, cache), findPrograms()]);
    // Checkouts that share an engine each test their own worker.
    const image = `adjutant-test-computer:${createHash('sha256').update(packageRoot()).digest('hex').slice(0, 12)}`;
    await buildImage(new Settings({ DOCKER_HOST: host, ADJUTANT_COMPUTER_IMAGE: image }), { base });
    Object.assign(process.env, { ADJUTANT_TEST_ENGINE: host, ADJUTANT_TEST_BASE: base, ADJUTANT_TEST_IMAGE: image });
  } catch (error) {
    await tearDown();
    throw error;
  }
}
