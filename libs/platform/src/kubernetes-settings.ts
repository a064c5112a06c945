import { z } from 'zod';
import { OperatorError } from './errors.js';

const whole = (min: number, max: number): z.ZodCoercedNumber => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};
const port = whole(1, 65535);
const objectName = z.string().regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'must be the name of a Kubernetes object');

export const kubernetesVariables = {
  ADJUTANT_GATEWAY_PORT: port.optional(),
  ADJUTANT_KUBERNETES_URL: z
    .url({ protocol: /^https$/, error: 'must be a URL like https://kubernetes.default.svc' })
    .optional(),
  ADJUTANT_KUBERNETES_ACCOUNT: z.string().default('/var/run/secrets/kubernetes.io/serviceaccount'),
  ADJUTANT_KUBERNETES_NAMESPACE: objectName.default('adjutant-computers'),
  ADJUTANT_KUBERNETES_GATEWAY: z
    .union([z.hostname(), z.ipv6()], { error: 'must be a host name or an address, with no port' })
    .optional(),
  ADJUTANT_KUBERNETES_CLOSED_PORT: port.optional(),
  ADJUTANT_KUBERNETES_STORAGE_CLASS: objectName.optional(),
  ADJUTANT_KUBERNETES_RUNTIME_CLASS: objectName.optional(),
  ADJUTANT_KUBERNETES_HOME_GIBIBYTES: whole(1, 16_384).default(20),
  ADJUTANT_KUBERNETES_RESERVE_PERCENT: whole(1, 100).default(25),
  // A turn waits 15 minutes for its computer, and should hear the cause before that.
  ADJUTANT_KUBERNETES_START_SECONDS: whole(1, 780).default(300),
};

type Variables = z.infer<z.ZodObject<typeof kubernetesVariables>>;

export interface KubernetesSettings {
  url: string;
  /** The folder that holds `token` and `ca.crt`. */
  account: string;
  namespace: string;
  /** Where pods dial. `closedPort` answers at the same host, unless the network policy is enforced. */
  gateway: { host: string; port: number; closedPort?: number };
  storageClass?: string;
  runtimeClass?: string;
  homeGibibytes: number;
  /** The share of a computer's limits that its node sets aside for it. */
  reservePercent: number;
  startSeconds: number;
}

function required<T>(name: string, value: T | undefined): T {
  if (!value) throw new OperatorError(`ADJUTANT_COMPUTERS is kubernetes, so ${name} must be set too`);
  return value;
}

/** No cluster is ever guessed, and no image: the default's name is nobody's on a registry, and a node would pull it. */
export function kubernetesSettingsOf(env: Variables, givenImage: string | undefined): KubernetesSettings {
  const url = required('ADJUTANT_KUBERNETES_URL', env.ADJUTANT_KUBERNETES_URL);
  required('ADJUTANT_COMPUTER_IMAGE', givenImage?.trim());
  return {
    url: url.replace(/\/+$/, ''),
    account: env.ADJUTANT_KUBERNETES_ACCOUNT,
    namespace: env.ADJUTANT_KUBERNETES_NAMESPACE,
    gateway: {
      host: required('ADJUTANT_KUBERNETES_GATEWAY', env.ADJUTANT_KUBERNETES_GATEWAY),
      port: required('ADJUTANT_GATEWAY_PORT', env.ADJUTANT_GATEWAY_PORT),
      closedPort: env.ADJUTANT_KUBERNETES_CLOSED_PORT,
    },
    storageClass: env.ADJUTANT_KUBERNETES_STORAGE_CLASS,
    runtimeClass: env.ADJUTANT_KUBERNETES_RUNTIME_CLASS,
    homeGibibytes: env.ADJUTANT_KUBERNETES_HOME_GIBIBYTES,
    reservePercent: env.ADJUTANT_KUBERNETES_RESERVE_PERCENT,
    startSeconds: env.ADJUTANT_KUBERNETES_START_SECONDS,
  };
}
