import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { endingWithUs, packageRoot, run } from '#platform';
import { freePort } from '../../../services/cli/src/system/ports.js';
import { until } from '../../support/until.js';
import { findControlPlane } from './programs.js';

export const MANIFESTS = join(packageRoot(), 'docker/kubernetes');
export const COMPUTERS = '/api/v1/namespaces/adjutant-computers';

const CONTROLLERS = [
  ...['garbage-collector', 'serviceaccount', 'resourcequota', 'deployment', 'replicaset', 'statefulset'],
  ...['persistentvolume-binder', 'persistentvolumeclaim-protection'],
];
const START_MS = 200_000;

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

/** A real etcd, API server, scheduler and controller manager on loopback, with RBAC and Pod Security on, and no node. */
export async function startControlPlane() {
  const bin = await findControlPlane();
  const folder = await mkdtemp(join(tmpdir(), 'adjutant-kubernetes-'));
  const file = (name: string) => join(folder, name);
  const [etcd, peer, port] = [await freePort(), await freePort(), await freePort()];
  const [url, token, ca] = [`https://127.0.0.1:${port}`, randomUUID(), file('certs/apiserver.crt')];
  // Nothing of the developer's reaches a program, least of all their kubeconfig.
  const env = { PATH: process.env.PATH, HOME: folder, KUBECONFIG: file('kubeconfig') };

  const children = [];
  const launch = (name: string, flags: Record<string, unknown>) => {
    const log = openSync(file(`${name}.log`), 'w');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn('setpriv', endingWithUs(join(bin, name), args, 'SIGKILL'), {
      env,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    children.push({ name, child, ended: once(child, 'exit') });
  };
  const stop = async () => {
    for (const { child } of children) child.kill('SIGKILL');
    await Promise.all(children.map(({ ended }) => ended));
    await rm(folder, { recursive: true, force: true });
  };

  /** As the cluster's administrator. */
  const call = async (method: string, path: string, body?: object) => {
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise((resolve, reject) =>
      request(`${url}${path}`, { method, headers, ca: readFileSync(ca) }, resolve)
        .on('error', reject)
        .end(payload),
    );
    const answer = await text(response);
    if (response.statusCode >= 300) throw Object.assign(new Error(answer), { status: response.statusCode });
    return answer.startsWith('{') ? JSON.parse(answer) : answer;
  };
  const list = async (path: string) => (await call('GET', path)).items;
  const kubectl = (...args: string[]) =>
    run(join(bin, 'kubectl'), [`--kubeconfig=${env.KUBECONFIG}`, ...args], { env });
  const untilAnswers = (path: string) =>
    until(
      path,
      () => {
        const dead = children.find(({ child }) => child.exitCode !== null);
        if (dead) throw new Error(`${dead.name} ended: ${readFileSync(file(`${dead.name}.log`), 'utf8').slice(-2000)}`);
        return existsSync(ca) && call('GET', path).catch(() => false);
      },
      START_MS,
    );

  /** A folder like the one that a pod of this service account would have. */
  const accountOf = async (namespace: string, name: string) => {
    const account = file(`account-${name}`);
    await mkdir(account, { recursive: true });
    const { status } = await call('POST', `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`, {});
    await writeFile(join(account, 'token'), status.token);
    await copyFile(ca, join(account, 'ca.crt'));
    return account;
  };

  try {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    await writeFile(file('accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    await writeFile(file('tokens.csv'), `${token},admin,admin,system:masters\n`);
    const kubeconfig = {
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': ca } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      'current-context': 'test',
    };
    await writeFile(env.KUBECONFIG, JSON.stringify({ apiVersion: 'v1', kind: 'Config', ...kubeconfig }));
    launch('etcd', {
      'data-dir': file('etcd'),
      'listen-client-urls': `http://127.0.0.1:${etcd}`,
      'advertise-client-urls': `http://127.0.0.1:${etcd}`,
      'listen-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-advertise-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-cluster': `default=http://127.0.0.1:${peer}`,
      'unsafe-no-fsync': true,
    });
    launch('kube-apiserver', {
      'etcd-servers': `http://127.0.0.1:${etcd}`,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'cert-dir': file('certs'),
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '192.0.2.0/24',
      'token-auth-file': file('tokens.csv'),
      'authorization-mode': 'RBAC',
      'service-account-issuer': url,
      'service-account-key-file': file('accounts.key'),
      'service-account-signing-key-file': file('accounts.key'),
      'enable-admission-plugins': 'PodSecurity,OwnerReferencesPermissionEnforcement',
      // Its taint is lifted by a controller that needs a kubelet's heartbeats.
      'disable-admission-plugins': 'TaintNodesByCondition',
    });
    await untilAnswers('/readyz');
    const member = { kubeconfig: env.KUBECONFIG, 'secure-port': 0, 'leader-elect': false };
    launch('kube-scheduler', member);
    launch('kube-controller-manager', {
      ...member,
      controllers: CONTROLLERS.map((name) => `${name}-controller`),
      'flex-volume-plugin-dir': file('plugins'),
    });
    await kubectl('apply', '--validate=strict', '--warnings-as-errors', '--kustomize', MANIFESTS);
    await untilAnswers('/api/v1/namespaces/adjutant/serviceaccounts/default');
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, folder, call, list, kubectl, accountOf, stop };
}
