import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { natsAddressOf, run, Settings } from '#platform';
import { findNats } from '../../services/cli/src/programs/server-programs.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { KubernetesProvider } from '../../services/computers/src/providers/kubernetes/kubernetes-provider.js';
import { makeCertificates } from '../support/company.js';
import { describeComputerContract } from '../support/computer-contract.js';
import { expectOneLine, Instance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { listenForProbes } from '../support/probes.js';
import { deleteInSlack } from '../support/projects.js';
import { until } from '../support/until.js';
import { COMPUTERS, MANIFESTS, startControlPlane } from './kubernetes/control-plane.js';
import { IMAGES, startNode } from './kubernetes/node.js';

const SERVICES = '/api/v1/namespaces/adjutant';
const POLICIES = '/apis/networking.k8s.io/v1/namespaces/adjutant-computers/networkpolicies';

let cluster, node, variables, home, gateway;
const cleanUps = [];

beforeAll(async () => {
  cluster = await startControlPlane();
  node = await startNode(cluster);
  home = await mkdtemp(join(cluster.folder, 'home-'));
  const port = await freePort();
  // The probes listen on the gateway's socket.
  gateway = createServer((pod) => pipeline(pod, connect(join(home, 'gateway/gateway.sock')), pod, () => undefined));
  await once(gateway.listen(port, '127.0.0.1'), 'listening');
  await node.open(port);
  variables = {
    ADJUTANT_COMPUTERS: 'kubernetes',
    ADJUTANT_COMPUTER_IMAGE: IMAGES.probe,
    ADJUTANT_GATEWAY_PORT: String(port),
    ADJUTANT_KUBERNETES_URL: cluster.url,
    ADJUTANT_KUBERNETES_ACCOUNT: await cluster.accountOf('adjutant', 'adjutant'),
    ADJUTANT_KUBERNETES_GATEWAY: '127.0.0.1',
  };
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(async () => {
  gateway?.close();
  try {
    await node?.stop();
  } finally {
    await cluster?.stop();
  }
});

function aProvider(env = {}) {
  const settings = new Settings({ ...variables, ADJUTANT_HOME: home, ...env });
  return new KubernetesProvider(settings, settings.kubernetes);
}

/** Of one computer or of all, but for those that are being deleted. */
const objects = async (kind: string, id?: string) =>
  (await cluster.list(`${COMPUTERS}/${kind}`)).filter(
    ({ metadata }) => !metadata.deletionTimestamp && (!id || metadata.annotations?.['adjutant.computer'] === id),
  );
const pods = (id?: string) => objects('pods', id);
const claims = (id?: string) => objects('persistentvolumeclaims', id);

describe('the manifests', () => {
  const podsOf = (name: string, count: number) =>
    until(`${count} pods of ${name}`, async () => {
      const found = await cluster.list(`${SERVICES}/pods?labelSelector=app.kubernetes.io/name=${name}`);
      return found.length === count && found;
    });

  /** As a kubelet would work them out. */
  async function environmentOf({ spec: { containers } }, secret) {
    const { env, envFrom = [] } = containers[0];
    const all = {};
    for (const { configMapRef: map } of envFrom) {
      Object.assign(all, map ? (await cluster.call('GET', `${SERVICES}/configmaps/${map.name}`)).data : secret);
    }
    for (const { name, value, valueFrom } of env) {
      const given = valueFrom?.secretKeyRef ? secret[valueFrom.secretKeyRef.key] : 'a-field';
      all[name] = value?.replace(/\$\((\w+)\)/g, (_, other) => all[other]) ?? given;
    }
    return all;
  }
  const secret = { NATS_PASSWORD: '12ab', DATABASE_URL: 'postgres://adjutant:pass@database.invalid/adjutant' };

  test('make two copies, whose settings fit their Service and the policy of computers', async () => {
    const [copy] = await podsOf('adjutant', 2);
    const { kubernetes, natsUrl, natsReplicas, port } = new Settings(await environmentOf(copy, secret));
    expect(natsAddressOf(natsUrl)).toMatchObject({ password: '12ab', hosts: { length: natsReplicas } });

    const [name, namespace] = kubernetes.gateway.host.split('.');
    const { spec: service } = await cluster.call('GET', `/api/v1/namespaces/${namespace}/services/${name}`);
    expect(copy.metadata.labels).toMatchObject(service.selector);
    const behind = (wanted) => {
      const { targetPort } = service.ports.find(({ port }) => port === wanted);
      return copy.spec.containers[0].ports.find(({ name }) => name === targetPort).containerPort;
    };
    expect([behind(kubernetes.gateway.port), behind(kubernetes.gateway.closedPort)]).toEqual([7402, port]);
    expect((await cluster.list(POLICIES)).map(({ spec }) => spec)).toEqual([
      {
        podSelector: {},
        policyTypes: ['Ingress', 'Egress'],
        egress: [
          {
            ports: [{ protocol: 'TCP', port: kubernetes.gateway.port }],
            to: [
              {
                namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
                podSelector: { matchLabels: service.selector },
              },
            ],
          },
        ],
      },
    ]);
  });

  test('make three NATS servers, whose configuration nats-server accepts', async () => {
    const [server] = await podsOf('nats', 3);
    const { path } = await findNats(process.env.ADJUTANT_CACHE);
    const env = { PATH: process.env.PATH, ...(await environmentOf(server, secret)) };
    await expect(run(path, ['-t', '--config', join(MANIFESTS, 'nats.conf')], { env })).resolves.toBeDefined();
  });

  test('let Adjutant read no secret and enter no pod, and refuse a privileged one', async () => {
    const may = (account, ...what) =>
      cluster.kubectl('auth', 'can-i', `--as=system:serviceaccount:${account}`, ...what).catch(() => 'no');
    const asked = [
      may('adjutant:adjutant', 'create', 'pods', '-n=adjutant-computers'),
      may('adjutant:adjutant', 'create', 'pods', '-n=adjutant'),
      may('adjutant:adjutant', 'get', 'secrets', '-n=adjutant-computers'),
      may('adjutant:adjutant', 'create', 'pods', '--subresource=exec', '-n=adjutant-computers'),
      may('adjutant:adjutant', 'delete', 'networkpolicies/computers', '-n=adjutant-computers'),
      may('adjutant-computers:computer', 'list', 'pods', '-n=adjutant-computers'),
    ];
    expect(await Promise.all(asked)).toEqual(['yes', 'no', 'no', 'no', 'no', 'no']);
    const plain = { metadata: { name: 'plain' }, spec: { containers: [{ name: 'root', image: IMAGES.probe }] } };
    await expect(cluster.call('POST', `${COMPUTERS}/pods?dryRun=All`, plain)).rejects.toThrow('violates PodSecurity');
  });
});

describeComputerContract(() => ({ servers: { home }, provider: aProvider }), { hasRealWalls: false });

describe('the provider', () => {
  let probes, id;
  beforeAll(async () => {
    await rm(join(home, 'gateway'), { recursive: true, force: true });
    probes = await listenForProbes(home);
  });
  afterAll(() => probes.close());

  const aComputer = () => {
    const made = `${randomUUID()}_${'long'.repeat(15)}`;
    cleanUps.push(() => aProvider().remove(made));
    return made;
  };
  const start = async (provider = aProvider()) => {
    const credential = randomUUID();
    await provider.start(id, credential);
    return probes.next(credential);
  };
  const failureOf = (env) =>
    aProvider(env)
      .start(id, 'unused')
      .then(
        () => 'It started',
        ({ message }) => message,
      );

  test('keeps the credential in a secret that goes with the pod, and gives the pod limits and no token', async () => {
    id = aComputer();
    const { caFile } = makeCertificates(cluster.folder);
    const provider = aProvider({ ADJUTANT_CA_FILE: caFile, ADJUTANT_COMPUTER_CPUS: '0.5' });
    const probe = await start(provider);
    expect((await probe.sh('cat /etc/company-ca.pem')).output).toBe((await readFile(caFile, 'utf8')).trim());
    const [pod] = await pods(id);
    expect(JSON.stringify(pod)).not.toContain(probe.credential);
    expect(pod.spec.volumes.filter(({ projected }) => projected)).toEqual([]);
    expect(pod.spec.containers[0].resources).toMatchObject({
      limits: { memory: '4Gi', cpu: '500m' },
      requests: { memory: '1Gi', cpu: '125m' },
    });
    const { secretName } = pod.spec.volumes.find(({ secret }) => secret).secret;
    const hasSecret = async () => (await objects('secrets')).some(({ metadata }) => metadata.name === secretName);
    expect(await hasSecret()).toBe(true);

    const stranger = aProvider({ ADJUTANT_HOME: join(cluster.folder, 'another-home') });
    await stranger.remove(id);
    expect([await stranger.running(), await provider.running()]).toEqual([[], [id]]);

    await provider.stop(id);
    expect([(await pods(id)).length, (await claims(id)).length]).toEqual([0, 1]);
    await until('the secret to be collected', async () => !(await hasSecret()));
  });

  test('two copies that race make one pod and one claim, with the newest credential', async () => {
    id = aComputer();
    const [older, newest] = [randomUUID(), randomUUID()];
    const starting = (credential) => aProvider().start(id, credential, async () => credential === newest);
    await Promise.all([starting(older), starting(newest)]);
    const [[{ metadata }], { length }] = [await pods(id), await claims(id)];
    expect(length).toBe(1);

    await starting(older);
    expect(await pods(id)).toMatchObject([{ metadata: { uid: metadata.uid } }]);
    expect((await (await probes.next(newest)).sh('echo here')).output).toBe('here');
  });

  test('a worker that dies leaves its last words, which outlast its pod', async () => {
    id = aComputer();
    const provider = aProvider();
    await (await start()).sh('touch ~/crash');
    // It may be seen running before it crashes, or not.
    await failureOf({});
    await until('its death', async () => !(await provider.isRunning(id)));
    await provider.stop(id);
    expect([await pods(id), await provider.lastWords(id)]).toEqual([[], 'Error: The probe was told to crash']);
  });

  test('the sweep deletes a pod that has ended, and spares one that runs', async () => {
    const living = (id = aComputer());
    await start();
    id = aComputer();
    (await start()).tell('kill $PPID');
    await until('its death', async () => !(await aProvider().isRunning(id)));
    await aProvider().sweep();
    expect(await pods(id)).toHaveLength(1);
    await until('the sweep', async () => {
      await aProvider({ ADJUTANT_KUBERNETES_START_SECONDS: '1' }).sweep();
      return !(await pods(id)).length;
    });
    expect([await aProvider().running(), (await claims(id)).length]).toEqual([[living], 1]);
  });

  test('a pod on a lost node holds up no stop, and its home gets no second pod', async () => {
    id = aComputer();
    await start();
    const [{ metadata }] = await pods(id);
    node.isLost = true;
    const now = Date.now;
    const later = jest.spyOn(Date, 'now').mockImplementation(() => now() + 120_000);
    cleanUps.push(() => {
      later.mockRestore();
      node.isLost = false;
    });
    await aProvider().stop(id);
    expect(await aProvider().isRunning(id)).toBe(false);
    expect(await failureOf({})).toContain('its node stand-in may be lost');
    expect((await cluster.call('GET', `${COMPUTERS}/pods/${metadata.name}`)).metadata.uid).toBe(metadata.uid);
  });

  test('no computer starts where the network policy is missing, or is not enforced', async () => {
    id = aComputer();
    const { ADJUTANT_GATEWAY_PORT: open } = variables;
    expect(await failureOf({ ADJUTANT_KUBERNETES_CLOSED_PORT: open })).toContain('does not enforce');
    expect(await pods(id)).toEqual([]);

    const [{ spec }] = await cluster.list(POLICIES);
    await cluster.call('DELETE', `${POLICIES}/computers`);
    cleanUps.push(() => cluster.call('POST', POLICIES, { metadata: { name: 'computers' }, spec }));
    expect(await failureOf({})).toContain('lacks the network policy');
  });

  test('a start that cannot succeed names its cause, and leaves no pod', async () => {
    id = aComputer();
    const nobody = await cluster.accountOf('adjutant', 'default');
    expect(await failureOf({ ADJUTANT_KUBERNETES_ACCOUNT: nobody })).toMatch(/cannot get.*Apply docker\/kubernetes/);
    const expired = await mkdtemp(join(cluster.folder, 'account-'));
    expect(await failureOf({ ADJUTANT_KUBERNETES_ACCOUNT: expired })).toContain('must be a folder with token');
    await copyFile(join(nobody, 'ca.crt'), join(expired, 'ca.crt'));
    await writeFile(join(expired, 'token'), 'expired');
    expect(await failureOf({ ADJUTANT_KUBERNETES_ACCOUNT: expired })).toContain("does not accept Adjutant's token");
    expect(await failureOf({ ADJUTANT_KUBERNETES_RUNTIME_CLASS: 'none' })).toContain('RuntimeClass "none" not found');

    // A start may give up before the cluster has said why, so each is tried until it has.
    const untilSaid = (cause: RegExp, env) =>
      until(String(cause), async () => cause.test(await failureOf({ ADJUTANT_KUBERNETES_START_SECONDS: '2', ...env })));
    id = aComputer();
    await untilSaid(/^No node can take.*"none" not found/, { ADJUTANT_KUBERNETES_STORAGE_CLASS: 'none' });
    expect(await claims(id)).toEqual([]);
    await untilSaid(/^No node can take.*Insufficient cpu/, { ADJUTANT_COMPUTER_CPUS: '1000' });
    await untilSaid(/^The image images.invalid\/none cannot be pulled/, {
      ADJUTANT_COMPUTER_IMAGE: 'images.invalid/none',
    });

    const quota = `${COMPUTERS}/resourcequotas`;
    await cluster.call('POST', quota, { metadata: { name: 'full' }, spec: { hard: { pods: '0' } } });
    cleanUps.push(() => cluster.call('DELETE', `${quota}/full`));
    await until('the quota to be counted', async () => (await cluster.list(quota))[0].status.used);
    await untilSaid(/^The cluster's quota for computers is used up.*pods=0/, {});
    expect(await pods(id)).toEqual([]);
  });

  test('a cluster that does not answer is never taken for one with no computers', async () => {
    const silent = createServer((socket) => socket.destroy());
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    cleanUps.push(() => silent.close());
    const provider = aProvider({ ADJUTANT_KUBERNETES_URL: `https://127.0.0.1:${silent.address().port}` });
    const asked = [provider.running(), provider.isRunning('any')].map((answer) => answer.catch(String));
    expect(await Promise.all(asked)).toEqual(Array(2).fill(expect.stringContaining('Kubernetes does not answer')));
  });
});

describe('a whole Adjutant', () => {
  async function anInstance(env = {}) {
    const port = await freePort();
    cleanUps.push(await node.open(port));
    const own = { ADJUTANT_GATEWAY_PORT: String(port), ADJUTANT_COMPUTER_IMAGE: IMAGES.worker };
    const closed = { ADJUTANT_KUBERNETES_CLOSED_PORT: String(await freePort()) };
    const instance = await Instance.create({ env: { ...variables, ...own, ...closed, ...env } });
    cleanUps.push(instance.remove);
    return instance;
  }

  test('does not start without its rights', async () => {
    const instance = await anInstance({ ADJUTANT_KUBERNETES_ACCOUNT: await cluster.accountOf('adjutant', 'default') });
    expectOneLine(await instance.attempt(['start']), 'Apply docker/kubernetes');
  });

  test('runs the main job in pods, which outlive it, and deleting the project leaves nothing of it', async () => {
    const names = async (found) => (await found).map(({ metadata }) => metadata.uid).sort();
    const instance = await anInstance();
    const others = await claims();
    await instance.start();
    expect((await fetch(`${instance.url}/livez`)).status).toBe(200);
    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    const branch = branchOn(await thread.answerNextCard());
    await thread.answerNextCard();
    await thread.waitForStage('Done');
    await thread.waitForText('the verifier passed its head');
    const sha = (await thread.playground.repo()).branches[branch];
    expect((await exportOf(instance)).tasks).toMatchObject([{ status: 'done', verdict: { result: 'pass', sha } }]);

    await deleteInSlack(instance, 'shop');
    await until("only the bot's computer to be left", async () => (await claims()).length === others.length + 1);
    const bots = await names(pods());
    expect(bots).toHaveLength(1);

    expect((await instance.attempt(['doctor'])).stdout).toContain('a kubernetes computer started');
    expect(await claims()).toHaveLength(others.length + 1);

    await instance.stop();
    await instance.start();
    await (await ThreadView.start(instance, 'Say hello instead')).waitForText('Hello!');
    expect(await names(pods())).toEqual(bots);
  });
});
