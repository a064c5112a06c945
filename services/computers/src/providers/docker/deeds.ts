import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Id } from '#contracts';
import { generatedOnce, readIfPresent, writePrivateFile } from '#platform';
import type { DockerObjects } from './objects.js';

const DEED = '.volume';

/**
 * Which volume is whose home. A volume can be neither renamed nor relabelled, so a hand-over moves its deed. A deed
 * is written before its volume is made and deleted after it has gone, so a volume with no deed is a leftover. Only one
 * that is being filled gets its deed afterwards, and a container holds it until then.
 */
export class Deeds {
  constructor(private readonly objects: DockerObjects) {}

  has(id: string): boolean {
    return existsSync(this.fileOf(id));
  }

  volumeOf(id: string): string | undefined {
    return readIfPresent(this.fileOf(id));
  }

  newName(id: string): string {
    return `${this.objects.containerOf(id)}-${randomBytes(4).toString('hex')}`;
  }

  grant(id: string, volume = this.newName(id)): string {
    return generatedOnce(this.fileOf(id), () => volume);
  }

  transfer(from: string, to: string): void {
    if (this.has(from) && !this.has(to)) renameSync(this.fileOf(from), this.fileOf(to));
    rmSync(this.fileOf(from, '.words'), { force: true });
  }

  revoke(id: string): void {
    for (const kind of ['.words', DEED]) rmSync(this.fileOf(id, kind), { force: true });
  }

  owners(): string[] {
    const files = this.objects.mayExist ? readdirSync(this.objects.folder) : [];
    return files.filter((file) => file.endsWith(DEED)).map((file) => file.slice(0, -DEED.length));
  }

  volumes(): string[] {
    const volumes = this.owners().map((id) => this.volumeOf(id));
    // A deed that vanished during the reading may have moved to an heir that was not listed.
    return volumes.every((volume) => volume !== undefined) ? volumes : this.volumes();
  }

  /** A container's log goes with it, so its last words are kept here. */
  keepWords(id: string, words: string): void {
    writePrivateFile(this.fileOf(id, '.words'), words);
  }

  wordsOf(id: string): string {
    return readIfPresent(this.fileOf(id, '.words')) ?? '';
  }

  private fileOf(id: string, kind = DEED): string {
    return join(this.objects.folder, `${Id.parse(id)}${kind}`);
  }
}
