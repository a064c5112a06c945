import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Id } from '#contracts';
import { HomeKey } from '#platform';

const HOME = 'adjutant.home';
/** As a label it holds a hash, since an id may be longer than a label. As an annotation it holds the id. */
const COMPUTER = 'adjutant.computer';

export const Stored = z.object({
  metadata: z.object({
    name: z.string(),
    uid: z.string(),
    resourceVersion: z.string(),
    creationTimestamp: z.string(),
    deletionTimestamp: z.string().optional(),
    annotations: z.record(z.string(), z.string()).default({}),
  }),
});
export type Stored = z.infer<typeof Stored>;

export const computerOf = ({ metadata }: Stored): string | undefined =>
  Id.safeParse(metadata.annotations[COMPUTER]).data;

const hashOf = (id: string): string => createHash('sha256').update(Id.parse(id)).digest('hex').slice(0, 20);

/** Names and labels for what one Adjutant makes in a namespace. Its copies share the key, and so the objects. */
export class Names {
  private derived?: string;

  constructor(private readonly home: string) {}

  private get homeId(): string {
    return (this.derived ??= new HomeKey(this.home).derive('kubernetes').slice(0, 12));
  }

  podOf(id: string): string {
    return `computer-${this.homeId}-${hashOf(id)}`;
  }

  marksOf(id: string): Record<'labels' | 'annotations', Record<string, string>> {
    return { labels: { [HOME]: this.homeId, [COMPUTER]: hashOf(id) }, annotations: { [COMPUTER]: id } };
  }

  /** Selects one computer's objects, or with no id every computer's. */
  selecting(id?: string): { labelSelector: string } {
    return { labelSelector: `${HOME}=${this.homeId}${id ? `,${COMPUTER}=${hashOf(id)}` : ''}` };
  }
}
