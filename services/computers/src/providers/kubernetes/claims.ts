import { z } from 'zod';
import type { KubernetesSettings } from '#platform';
import { unless, type Api } from './api.js';
import { computerOf, Stored, type Names } from './names.js';

const CLAIMS = 'persistentvolumeclaims';
const WORDS = 'adjutant.last-words';

const Claim = Stored.extend({ status: z.object({ phase: z.string().optional() }) });
type Claim = z.infer<typeof Claim>;

const isKept = ({ metadata }: Stored): boolean => !metadata.deletionTimestamp;

/** Computers' homes. A claim cannot be renamed, so its label says whose it is, and a hand-over changes that. */
export class Claims {
  constructor(
    private readonly api: Api,
    private readonly names: Names,
    private readonly settings: Pick<KubernetesSettings, 'storageClass' | 'homeGibibytes'>,
  ) {}

  async of(id: string): Promise<Claim | undefined> {
    return (await this.api.list(CLAIMS, this.names.selecting(id), Claim)).find(isKept);
  }

  async owners(): Promise<string[]> {
    const claims = await this.api.list(CLAIMS, this.names.selecting(), Stored, { metadataOnly: true });
    return claims.filter(isKept).flatMap((claim) => computerOf(claim) ?? []);
  }

  /** Two copies try the same names in the same order, so they make one claim. A name may be an heir's by now. */
  async grant(id: string): Promise<Claim> {
    for (let number = 0; ; number++) {
      const claim =
        (await this.of(id)) ??
        (await this.api.create(CLAIMS, this.claimFor(id, number), Claim).catch(unless('AlreadyExists')));
      if (claim) return claim;
    }
  }

  async transfer(from: string, to: string): Promise<void> {
    for (let claim; (claim = await this.of(from)) && !(await this.of(to));) {
      const { name, resourceVersion } = claim.metadata;
      const { labels, annotations } = this.names.marksOf(to);
      const metadata = { resourceVersion, labels, annotations: { ...annotations, [WORDS]: null } };
      await this.api.patch(CLAIMS, name, { metadata }).catch(unless('Conflict', 'NotFound'));
    }
  }

  /** Only as it was read, since it may have been handed over meanwhile. */
  async revoke(id: string): Promise<void> {
    for (let claim; (claim = await this.of(id));) await this.delete(claim);
  }

  /** One that never got a volume holds nothing, and would keep a wrong storage class after the setting is mended. */
  async revokeIfEmpty(id: string): Promise<void> {
    for (let claim; (claim = await this.of(id)) && claim.status.phase === 'Pending';) await this.delete(claim);
  }

  /** A pod's last words go with it, so they are kept here. */
  async keepWords(id: string, words: string): Promise<void> {
    const claim = await this.of(id);
    if (!claim || (claim.metadata.annotations[WORDS] ?? '') === words) return;
    const metadata = { annotations: { [WORDS]: words || null } };
    await this.api.patch(CLAIMS, claim.metadata.name, { metadata }).catch(unless('NotFound'));
  }

  async wordsOf(id: string): Promise<string> {
    return (await this.of(id))?.metadata.annotations[WORDS] ?? '';
  }

  private delete({ metadata: { name, uid, resourceVersion } }: Claim): Promise<void> {
    return this.api.delete(CLAIMS, name, { uid, resourceVersion });
  }

  private claimFor(id: string, number: number): object {
    return {
      metadata: { name: `${this.names.podOf(id)}-${number}`, ...this.names.marksOf(id) },
      spec: {
        accessModes: ['ReadWriteOnce'],
        storageClassName: this.settings.storageClass,
        resources: { requests: { storage: `${this.settings.homeGibibytes}Gi` } },
      },
    };
  }
}
