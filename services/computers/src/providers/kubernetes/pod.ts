import { basename, dirname, join } from 'node:path';
import type { DockerSettings, KubernetesSettings } from '#platform';
import type { GuestFile } from '../company-files.js';
import { GUEST, GUEST_ENVIRONMENT } from '../sandbox/guest.js';
import type { Stored } from './names.js';

/** Chromium saves its cookies only as it closes. */
export const GRACE_SECONDS = 30;
const LOST_NODE_SECONDS = 60;
const ENTRY = 'dist/worker/src/pod.js';

/**
 * A volume's top is root's, so the home is a folder in it, which its agent may have locked or replaced. A runtime's
 * lower limit on open files stands. The variables of the image and of the kubelet stay outside.
 */
const ENTER = [
  `{ [ -d ${GUEST.home} ] && [ ! -L ${GUEST.home} ]; } || { rm -f ${GUEST.home} && mkdir ${GUEST.home}; }`,
  `chmod 00700 ${GUEST.home} && cd ${GUEST.home} || exit`,
  `ulimit -c 0; ulimit -f ${(16 * 1024 ** 3) / 512}; ulimit -n 16384 2>/dev/null`,
  'exec env -i "$@"',
].join('\n');

const SCRATCH = [
  { name: 'tmp', mountPath: '/tmp', emptyDir: {} },
  { name: 'var-tmp', mountPath: '/var/tmp', emptyDir: {} },
  // Chromium's tabs crash in the default 64 MiB. What is used counts as memory.
  { name: 'shm', mountPath: '/dev/shm', emptyDir: { medium: 'Memory', sizeLimit: '1Gi' } },
  { name: 'gateway', mountPath: GUEST.gateway, emptyDir: { medium: 'Memory', sizeLimit: '1Mi' } },
];

interface Blueprint {
  metadata: object;
  claim: string;
  secret: string;
  files: GuestFile[];
  /** An address, since a computer has no DNS. */
  gatewayAddress: string;
}

/** Meets the Pod Security Standard `restricted`. */
export function podFor(
  { metadata, claim, secret, files, gatewayAddress }: Blueprint,
  { image, limits }: Pick<DockerSettings, 'image' | 'limits'>,
  { gateway, reservePercent, runtimeClass, startSeconds }: KubernetesSettings,
): object {
  const variables = Object.entries(GUEST_ENVIRONMENT).map((variable) => variable.join('='));
  const ports = [gateway.port, ...(gateway.closedPort ? [gateway.closedPort] : [])].map(String);
  const share = (percent: number): object => ({
    memory: `${Math.ceil((limits.mebibytes * percent) / 100)}Mi`,
    cpu: `${Math.ceil(limits.cpus * 10 * percent)}m`,
  });
  const container = {
    name: 'computer',
    image,
    workingDir: '/',
    command: ['/bin/sh', '-c', ENTER, 'computer'],
    args: [...variables, 'node', join(GUEST.product, ENTRY), gatewayAddress, ...ports],
    // The socket appears once the gateway has been reached and the network found closed.
    startupProbe: {
      exec: { command: ['test', '-S', GUEST_ENVIRONMENT.ADJUTANT_SOCKET] },
      periodSeconds: 1,
      timeoutSeconds: 10,
      failureThreshold: startSeconds + GRACE_SECONDS,
    },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    resources: {
      limits: { ...share(100), 'ephemeral-storage': '16Gi' },
      requests: { ...share(reservePercent), 'ephemeral-storage': '1Gi' },
    },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [
      { name: 'home', mountPath: dirname(GUEST.home) },
      ...SCRATCH.map(({ name, mountPath }) => ({ name, mountPath })),
      ...files.map(({ path }) => ({ name: 'files', mountPath: path, subPath: basename(path), readOnly: true })),
    ],
  };
  return {
    metadata,
    spec: {
      // A new worker needs a new credential, and the log must hear of the old one's death.
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: GRACE_SECONDS,
      runtimeClassName: runtimeClass,
      serviceAccountName: 'computer',
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostname: GUEST.hostname,
      // A resolver would carry data out, past the gateway.
      dnsPolicy: 'None',
      dnsConfig: { nameservers: ['127.0.0.1'] },
      // This makes the pod's pause process the init that reaps orphans.
      shareProcessNamespace: true,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: GUEST.id,
        runAsGroup: GUEST.id,
        fsGroup: GUEST.id,
        fsGroupChangePolicy: 'OnRootMismatch',
        seccompProfile: { type: 'RuntimeDefault' },
      },
      tolerations: ['not-ready', 'unreachable'].map((state) => ({
        key: `node.kubernetes.io/${state}`,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: LOST_NODE_SECONDS,
      })),
      containers: [container],
      volumes: [
        { name: 'home', persistentVolumeClaim: { claimName: claim } },
        { name: 'files', secret: { secretName: secret, defaultMode: 0o444 } },
        ...SCRATCH.map(({ name, emptyDir }) => ({ name, emptyDir })),
      ],
    },
  };
}

/** Owned by its pod, so the cluster deletes it with that, whatever becomes of Adjutant. */
export const secretFor = ({ secret, files }: Blueprint, { metadata: { name, uid } }: Stored): object => ({
  metadata: { name: secret, ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name, uid }] },
  immutable: true,
  stringData: Object.fromEntries(files.map(({ path, text }) => [basename(path), text])),
});
