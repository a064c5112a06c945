import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Id } from '#contracts';
import { generatedOnce } from '#platform';

export const LABELS = { home: 'adjutant.home', computer: 'adjutant.computer', role: 'adjutant.role' };

/** Names and labels for what one Adjutant home makes on an engine, which other homes may share. */
export class DockerObjects {
  /** Among the computers' data, so that it is set aside and backed up with them. No computer's id has a dot. */
  readonly folder: string;
  private readonly idFile: string;

  constructor(home: string) {
    this.folder = join(home, 'computers', '.docker');
    this.idFile = join(this.folder, 'home-id');
  }

  /** A home that has never used Docker has no reason to speak to an engine. */
  get mayExist(): boolean {
    return existsSync(this.idFile);
  }

  get homeId(): string {
    return generatedOnce(this.idFile, () => randomBytes(6).toString('hex'));
  }

  containerOf(computerId: string): string {
    return `adjutant-${this.homeId}-${Id.parse(computerId)}`;
  }

  labelsOf(computerId: string, role: string): Record<string, string> {
    return { [LABELS.home]: this.homeId, [LABELS.computer]: computerId, [LABELS.role]: role };
  }

  /** For the engine's list calls: this home's objects of one role. */
  filterFor(role: string): { label: string[] } {
    return { label: [`${LABELS.home}=${this.homeId}`, `${LABELS.role}=${role}`] };
  }
}
