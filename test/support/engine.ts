import { connectTo } from '../../services/computers/src/providers/docker/engine.js';
import { DockerObjects, LABELS } from '../../services/computers/src/providers/docker/objects.js';

const { ADJUTANT_TEST_ENGINE: host, ADJUTANT_TEST_BASE: base, ADJUTANT_TEST_IMAGE: image } = process.env;
if (!host || !base || !image) throw new Error('This test needs an engine. Run it with `npm run test:docker`.');

/** The real engine of the Docker tests. It has no network, and other tests use it at the same time. */
export const engine = {
  host,
  docker: connectTo(host),
  /** Debian with Node and every package of a computer. */
  base,
  /** The computers' image, with this checkout's worker. */
  image,
  /** Gives an instance its computers here: `useScripted(engine.env)`. */
  env: { ADJUTANT_COMPUTERS: 'docker', DOCKER_HOST: host, ADJUTANT_COMPUTER_IMAGE: image },
};

/** The names of all that an Adjutant home has on the engine, or has for one computer. */
export async function objectsOf(home: string, computerId?: string) {
  const label = [`${LABELS.home}=${new DockerObjects(home).homeId}`];
  const filters = { label: computerId ? [...label, `${LABELS.computer}=${computerId}`] : label };
  return {
    containers: (await engine.docker.listContainers({ all: true, filters })).map(({ Names }) => Names[0]!.slice(1)),
    volumes: ((await engine.docker.listVolumes({ filters })).Volumes ?? []).map(({ Name }) => Name),
    networks: (await engine.docker.listNetworks({ filters })).map(({ Name }) => Name),
  };
}

/** Clears up after a home. Call it while the home's folder is still there. */
export async function removeObjectsOf(home: string) {
  const { containers, volumes, networks } = await objectsOf(home);
  await Promise.all(containers.map((name) => engine.docker.getContainer(name).remove({ force: true, v: true })));
  await Promise.all(volumes.map((name) => engine.docker.getVolume(name).remove()));
  await Promise.all(networks.map((name) => engine.docker.getNetwork(name).remove()));
}
