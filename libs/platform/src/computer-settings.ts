import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, OperatorError } from './errors.js';

const between = (min: number, max: number): z.ZodCoercedNumber => {
  const error = `must be a number from ${min} to ${max}`;
  return z.coerce.number({ error }).min(min, { error }).max(max, { error });
};
const whole = { error: 'must be a whole number' };

/** The variables for Docker computers, and for a company's network. */
export const computerVariables = {
  DOCKER_HOST: z.string().default('unix:///var/run/docker.sock'),
  ADJUTANT_COMPUTER_IMAGE: z
    .string()
    .regex(/^[a-z\d][\w.:/@-]*$/, 'must be an image name like adjutant-computer:latest')
    .default('adjutant-computer:latest'),
  ADJUTANT_COMPUTER_MEBIBYTES: between(256, 1024 ** 2)
    .int(whole)
    .default(4096),
  ADJUTANT_COMPUTER_CPUS: between(0.1, 1024).default(2),
  ADJUTANT_COMPUTER_PROCESSES: between(64, 1_000_000).int(whole).default(4096),
  ADJUTANT_GATEWAY_VOLUME: z
    .string()
    .regex(/^[a-z\d][\w.-]+(\/\w[\w.-]*)*$/i, 'must be the name of a volume, perhaps with a /folder')
    .optional(),
  ADJUTANT_IMAGE_MIRROR: z
    .string()
    .regex(/^[a-z\d][a-z\d.-]*(:\d+)?(\/[a-z\d._-]+)*\/?$/, 'must be a registry like mirror.example.org/hub')
    .transform((mirror) => mirror.replace(/\/$/, ''))
    .optional(),
  ADJUTANT_PROXY: z.url({ protocol: /^https?$/, error: 'must be a URL like http://proxy.example.org:3128' }).optional(),
  ADJUTANT_PROXY_BY: z.enum(['address', 'name'], { error: 'must be address or name' }).default('address'),
  ADJUTANT_NO_PROXY: z
    .string()
    .transform((list) =>
      list
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .default([]),
  ADJUTANT_CA_FILE: z
    .string()
    .transform((path) => resolve(path))
    .optional(),
};

type Variables = z.infer<z.ZodObject<typeof computerVariables>>;

export interface DockerSettings {
  host: string;
  image: string;
  /** Of each computer. Threads count as processes. */
  limits: { mebibytes: number; cpus: number; processes: number };
  /** The volume that holds the gateway's socket, when Adjutant itself runs in a container. */
  gatewayVolume?: string;
  /** The folder of that volume which holds the socket, unless its top does. */
  gatewayFolder?: string;
  /** The registry that stands in for Docker Hub. */
  mirror?: string;
}

export interface CompanyProxy {
  url: string;
  /** What the proxy is asked for: the address that was checked, or the name, which it then resolves again. */
  by: Variables['ADJUTANT_PROXY_BY'];
  /** Domains, addresses and ranges that are reached directly. */
  except: string[];
}

export const dockerSettingsOf = (env: Variables): DockerSettings => ({
  host: env.DOCKER_HOST,
  image: env.ADJUTANT_COMPUTER_IMAGE,
  limits: {
    mebibytes: env.ADJUTANT_COMPUTER_MEBIBYTES,
    cpus: env.ADJUTANT_COMPUTER_CPUS,
    processes: env.ADJUTANT_COMPUTER_PROCESSES,
  },
  gatewayVolume: env.ADJUTANT_GATEWAY_VOLUME?.split('/')[0],
  gatewayFolder: env.ADJUTANT_GATEWAY_VOLUME?.match(/\/(.+)/)?.[1],
  mirror: env.ADJUTANT_IMAGE_MIRROR,
});

export const companyProxyOf = (env: Variables): CompanyProxy | undefined =>
  env.ADJUTANT_PROXY
    ? { url: env.ADJUTANT_PROXY, by: env.ADJUTANT_PROXY_BY, except: env.ADJUTANT_NO_PROXY }
    : undefined;

/** Only the certificates are taken, so a private key in the same file reaches no computer. */
export function companyCertificatesOf({ ADJUTANT_CA_FILE: file }: Variables): string[] {
  if (!file) return [];
  try {
    const blocks = readFileSync(file, 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
    if (!blocks) throw new Error('it holds none');
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch (error) {
    throw new OperatorError(`ADJUTANT_CA_FILE must name a file of PEM certificates: ${messageOf(error)}`);
  }
}
