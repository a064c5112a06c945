import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { run, startOf } from '#platform';
import { Disk } from '../../../services/computers/src/providers/sandbox/disk.js';
import { fileSystemOf } from '../../../services/computers/src/providers/sandbox/file-system.js';
import { GUEST, GUEST_ENVIRONMENT } from '../../../services/computers/src/providers/sandbox/guest.js';
import { thisProduct, WORKER } from '../../../services/computers/src/providers/sandbox/product.js';
import { until } from '../../support/until.js';
import { COMPUTERS, type ControlPlane } from './control-plane.js';

export const IMAGES = { worker: 'images.invalid/computer:worker', probe: 'images.invalid/computer:probe' };

const NODE = 'stand-in';
const NOT_IN_AN_IMAGE = [GUEST.credential, GUEST.gateway, GUEST.home, '/tmp', '/dev/shm'];
const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Stands in for a kubelet, its runtime, a volume provisioner and a network plugin. It runs the command of each computer's
 * pod under bubblewrap, as the pod's user and with the pod's mounts, and reports as a kubelet would. It applies no limit
 * and reads no network policy: a pod reaches the loopback ports that `open` was given.
 */
export async function startNode({ call, list }: ControlPlane) {
  const folder = await mkdtemp(join(tmpdir(), 'adjutant-node-'));
  const ports = join(folder, 'ports');
  await mkdir(ports);
  const image = await flagsOfImage(folder);
  const pods = new Map();
  const provisioned = new Set();

  const room = { cpu: '64', memory: '256Gi', pods: '100', 'ephemeral-storage': '1Ti' };
  await call('POST', '/api/v1/nodes', {
    metadata: { name: NODE, labels: { 'kubernetes.io/hostname': NODE } },
    status: { capacity: room, allocatable: room },
  });
  await call('POST', '/apis/storage.k8s.io/v1/storageclasses', {
    metadata: { name: NODE, annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: 'adjutant.test/folders',
  });

  async function provision({ metadata: { uid, name, namespace }, spec }) {
    provisioned.add(uid);
    await mkdir(join(folder, `volume-${uid}`));
    await call('POST', '/api/v1/persistentvolumes', {
      metadata: { name: `volume-${uid}` },
      spec: {
        ...{ storageClassName: NODE, accessModes: spec.accessModes, capacity: spec.resources.requests },
        ...{ claimRef: { uid, name, namespace }, hostPath: { path: join(folder, `volume-${uid}`) } },
      },
    });
  }

  async function makeVolume({ persistentVolumeClaim, secret }, path: string) {
    if (persistentVolumeClaim) {
      const { spec } = await call('GET', `${COMPUTERS}/persistentvolumeclaims/${persistentVolumeClaim.claimName}`);
      return join(folder, spec.volumeName);
    }
    const { data } = secret ? await call('GET', `${COMPUTERS}/secrets/${secret.secretName}`) : { data: {} };
    await mkdir(path, { recursive: true });
    for (const [name, value] of Object.entries(data)) await writeFile(join(path, name), Buffer.from(value, 'base64'));
    return path;
  }

  async function launch({ metadata, spec }) {
    const [{ command, args, volumeMounts, workingDir, image: name }] = spec.containers;
    const volumes = {};
    for (const volume of spec.volumes) {
      volumes[volume.name] = await makeVolume(volume, join(folder, metadata.uid, volume.name));
    }
    const flags = [
      ...['--unshare-all', '--unshare-user', '--die-with-parent', '--cap-drop', 'ALL', '--hostname', spec.hostname],
      ...['--uid', spec.securityContext.runAsUser, '--gid', spec.securityContext.runAsGroup].map(String),
      ...image,
      ...(name === IMAGES.probe
        ? ['--ro-bind', near('../../support/probe-worker.js'), join(GUEST.product, WORKER)]
        : []),
      ...volumeMounts.flatMap(({ name, mountPath, subPath = '', readOnly }) => [
        readOnly ? '--ro-bind' : '--bind',
        join(volumes[name], subPath),
        mountPath,
      ]),
      ...['--ro-bind', near('bridge.js'), '/node/bridge.mjs', '--ro-bind', ports, '/node/ports'],
      ...['--remount-ro', '/', '--chdir', workingDir],
    ];
    const env = { PATH: GUEST_ENVIRONMENT.PATH, KUBERNETES_SERVICE_HOST: 'given.to.every.pod.invalid' };
    const inside = ['node', '/node/bridge.mjs', '/node/ports', ...command, ...args];
    const child = spawn(process.env.ADJUTANT_BWRAP, [...flags, '--info-fd', '3', '--', ...inside], {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });
    const container = { output: '', exitCode: undefined, started: false, kill: undefined, exec: undefined };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (container.output += bytes));
    child.on('close', (code) => (container.exitCode = code ?? 137));
    const init = JSON.parse(await text(child.stdio[3]))['child-pid'];
    const life = startOf(init);
    container.kill = async () => {
      const lives = () => life && startOf(init) === life;
      try {
        if (lives()) process.kill(init, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
      // The first process of a namespace is the last to end.
      await until('the end of a pod', () => !lives());
    };
    container.exec = async (probe: string[]) =>
      (
        await once(spawn(process.env.ADJUTANT_BWRAP, [...flags, '--', ...probe], { env, stdio: 'ignore' }), 'exit')
      )[0] === 0;
    return container;
  }

  async function statusOf(pod) {
    const [{ name, image, startupProbe }] = pod.spec.containers;
    const status = (phase: string, state: object, started = false) => ({
      phase,
      containerStatuses: [
        {
          name,
          image,
          imageID: '',
          restartCount: 0,
          ready: started,
          started,
          state: { waiting: null, running: null, ...state },
        },
      ],
    });
    if (!Object.values(IMAGES).includes(image)) {
      return status('Pending', { waiting: { reason: 'ErrImagePull', message: 'not found' } });
    }
    if (!pods.has(pod.metadata.uid)) pods.set(pod.metadata.uid, await launch(pod));
    const container = pods.get(pod.metadata.uid);
    const { exitCode, output } = container;
    if (exitCode !== undefined) {
      const terminated = { exitCode, reason: exitCode ? 'Error' : 'Completed', message: output.slice(-2048) };
      return status(exitCode ? 'Failed' : 'Succeeded', { terminated });
    }
    container.started ||= await container.exec(startupProbe.exec.command);
    return status('Running', { running: {} }, container.started);
  }

  const reported = new Map();
  async function sync(pod) {
    const { name, uid, deletionTimestamp } = pod.metadata;
    if (deletionTimestamp) {
      await pods.get(uid)?.kill();
      return call('DELETE', `${COMPUTERS}/pods/${name}`, { gracePeriodSeconds: 0, preconditions: { uid } });
    }
    if (['Failed', 'Succeeded'].includes(pod.status.phase)) return pods.get(uid)?.kill();
    const status = await statusOf(pod);
    if (reported.get(uid) === JSON.stringify(status)) return;
    await call('PATCH', `${COMPUTERS}/pods/${name}/status`, { metadata: { uid }, status });
    reported.set(uid, JSON.stringify(status));
  }

  /** The object has gone or been replaced, or a secret is not there yet. The next round sees to it. */
  const unlessOvertaken = (error) => {
    if (![404, 409].includes(error.status) && !/metadata\.uid/.test(error.message)) throw error;
  };

  const node = {
    /** While true, it does nothing, as if it were cut off. */
    isLost: false,
    /** Lets pods that start from now on reach this port of the host's loopback, until the result is called. */
    async open(port: number) {
      const server = createServer((pod) => pipeline(pod, connect(port, '127.0.0.1'), pod, () => undefined)).unref();
      await once(server.listen(join(ports, String(port))), 'listening');
      return () => void server.close();
    },
    async stop() {
      stopped = true;
      try {
        await running;
      } finally {
        await Promise.all([...pods.values()].map((container) => container.kill()));
        await run('chmod', ['-R', 'u+rwX', folder]);
        await run('rm', ['-rf', folder]);
      }
    },
  };
  let stopped = false;
  const running = (async () => {
    for (; !stopped; await delay(100)) {
      for (const claim of await list(`${COMPUTERS}/persistentvolumeclaims`)) {
        if (claim.spec.storageClassName === NODE && !provisioned.has(claim.metadata.uid)) await provision(claim);
      }
      for (const pod of await list(`${COMPUTERS}/pods?fieldSelector=spec.nodeName=${NODE}`)) {
        if (!node.isLost) await sync(pod).catch(unlessOvertaken);
      }
    }
  })();
  running.catch((error) => console.error('The stand-in node has failed', error));
  return node;
}

/** What a sandbox computer sees of the host serves as the image. */
async function flagsOfImage(folder: string) {
  const disk = new Disk(folder, 'image');
  await disk.prepare('');
  // Under root they have been given to a user that the pods here are not.
  for (const { path } of disk.etc) await chmod(path, 0o644);
  const { mounts, links } = await fileSystemOf(disk, thisProduct(), { data: folder, gateway: folder });
  return [
    ...['--proc', '/proc', '--dev', '/dev'],
    ...mounts.filter(({ to }) => !NOT_IN_AN_IMAGE.includes(to)).flatMap(({ from, to }) => ['--ro-bind', from, to]),
    ...links.flatMap(({ target, at }) => ['--symlink', target, at]),
  ];
}
