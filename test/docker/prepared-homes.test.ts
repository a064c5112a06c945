import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { engine, objectsOf, removeObjectsOf } from '../support/engine.js';
import { ALWAYS_PREPARE, preparing } from '../support/prepared.js';
import { useScripted } from '../support/scripted.js';

const repo = `adjutant-test-${randomUUID()}`;
beforeAll(() => engine.docker.getImage(engine.image).tag({ repo }));
afterAll(async () => {
  await rig.instance.stop();
  await removeObjectsOf(rig.instance.home);
  await engine.docker.getImage(repo).remove({ force: true });
});
const rig = useScripted({ ...engine.env, ...ALWAYS_PREPARE, ADJUTANT_COMPUTER_IMAGE: repo });
const { engineerRuns, ...scenes } = preparing(rig);

test('a prepared home serves until it is damaged or the image changes, and leaves nothing on the engine', async () => {
  const stamp = await scenes.expectDamagedHomeToBeReplaced(await scenes.expectSecondJobToStartFromCopy());

  const container = await engine.docker.createContainer({ Image: repo });
  await container.commit({ repo }).finally(() => container.remove());
  expect((await engineerRuns()).stamp).not.toBe(stamp);

  // The coordinator's, and those of four engineers.
  expect((await objectsOf(rig.instance.home)).volumes).toHaveLength(5);
});
