import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { clip, messageOf, type KubernetesSettings } from '#platform';

const CALL_MS = 30_000;
const RETRIES_MS = [100, 500, 1000, 2000];

const FIXES: Record<number, string> = {
  401: "Kubernetes does not accept Adjutant's token. Check ADJUTANT_KUBERNETES_ACCOUNT.",
  403: 'Apply docker/kubernetes, and check ADJUTANT_KUBERNETES_NAMESPACE.',
};

/** The cluster's no. With no status, it was not reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly reason?: string,
  ) {
    super(message);
  }
}

/** For `catch`: these reasons are no failure. */
export const unless =
  (...reasons: string[]) =>
  (error: unknown): undefined => {
    if (error instanceof ApiError && reasons.includes(error.reason ?? '')) return undefined;
    throw error;
  };

export const mayPass = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === undefined || error.status === 429 || error.status >= 500);

const Status = z.object({ message: z.string(), reason: z.string().optional() });

function refusalOf(status: number, body: string): ApiError {
  const { message, reason } = Status.safeParse(parseJson(body)).data ?? { message: `${status} ${clip(body, 200)}` };
  if (/exceeded quota/.test(message)) {
    return new ApiError(`The cluster's quota for computers is used up (${message}).`, status, reason);
  }
  // Admission answers 403 too, and no role mends that.
  const fix = status === 401 || /User ".*" cannot/.test(message) ? ` ${FIXES[status]}` : '';
  return new ApiError(`Kubernetes refused: ${message}.${fix}`, status, reason);
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

interface Call {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string>;
  body?: object;
  accept?: string;
}

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

/**
 * The few calls that computers need, in one namespace. The official client needs Node 22, and would be loaded whole
 * for them.
 */
export class Api {
  constructor(private readonly settings: Pick<KubernetesSettings, 'url' | 'account' | 'namespace'>) {}

  async find<T>(kind: string, name: string, shape: z.ZodType<T>): Promise<T | undefined> {
    const found = await this.call({ method: 'GET', path: this.pathOf(kind, name) }).catch(unless('NotFound'));
    return found === undefined ? undefined : shape.parse(found);
  }

  async list<T>(kind: string, query: Call['query'], shape: z.ZodType<T>, { metadataOnly = false } = {}): Promise<T[]> {
    const accept = metadataOnly ? METADATA_ONLY : undefined;
    const list = await this.call({ method: 'GET', path: this.pathOf(kind), query, accept });
    return z.object({ items: z.array(shape).nullable() }).parse(list).items ?? [];
  }

  async create<T>(kind: string, body: object, shape: z.ZodType<T>): Promise<T> {
    const query = { fieldValidation: 'Strict' };
    return shape.parse(await this.call({ method: 'POST', path: this.pathOf(kind), query, body }));
  }

  async patch(kind: string, name: string, body: object): Promise<void> {
    await this.call({ method: 'PATCH', path: this.pathOf(kind, name), body });
  }

  /** Spares an object that no longer fits the preconditions, such as a successor of the same name. */
  async delete(kind: string, name: string, preconditions: { uid: string; resourceVersion?: string }): Promise<void> {
    const call = { method: 'DELETE', path: this.pathOf(kind, name), body: { preconditions } } as const;
    await this.call(call).catch(unless('NotFound', 'Conflict'));
  }

  private pathOf(kind: string, name?: string): string {
    const group = kind === 'networkpolicies' ? 'apis/networking.k8s.io' : 'api';
    return `/${group}/v1/namespaces/${this.settings.namespace}/${kind}${name ? `/${name}` : ''}`;
  }

  private async call(call: Call): Promise<unknown> {
    for (const wait of RETRIES_MS) {
      try {
        return await this.send(call);
      } catch (error) {
        // Creations that count towards one quota conflict with each other.
        const lostRace = call.method === 'POST' && error instanceof ApiError && error.reason === 'Conflict';
        if (!lostRace && !mayPass(error)) throw error;
        await delay(wait);
      }
    }
    return this.send(call);
  }

  private async send({ method, path, query, body, accept = 'application/json' }: Call): Promise<unknown> {
    const { url } = this.settings;
    // Read each time, since the kubelet replaces the token before it expires.
    const [token, ca] = await Promise.all([this.readAccount('token'), this.readAccount('ca.crt')]);
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      accept,
      authorization: `Bearer ${token.trim()}`,
      'user-agent': 'adjutant',
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    const options = { method, headers, ca, signal: AbortSignal.timeout(CALL_MS) };
    const { status, answer } = await new Promise<IncomingMessage>((resolve, reject) =>
      request(`${url}${path}?${new URLSearchParams(query)}`, options, resolve)
        .on('error', reject)
        .end(payload),
    )
      .then(async (response) => ({ status: response.statusCode ?? 500, answer: await text(response) }))
      .catch((error: unknown) => {
        throw new ApiError(`Kubernetes does not answer at ${url} (${messageOf(error)}).`);
      });
    if (status >= 300) throw refusalOf(status, answer);
    return parseJson(answer) ?? null;
  }

  private readAccount(file: string): Promise<string> {
    return readFile(join(this.settings.account, file), 'utf8').catch((error: unknown) => {
      throw new Error(`ADJUTANT_KUBERNETES_ACCOUNT must be a folder with token and ca.crt (${messageOf(error)}).`);
    });
  }
}
