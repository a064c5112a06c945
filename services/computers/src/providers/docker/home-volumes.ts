import type { Readable } from 'node:stream';
import type Docker from 'dockerode';
import { OperatorError, TAR_OF_LIVE_FILES, tarOutcome, type Settings } from '#platform';
import { GUEST } from '../sandbox/guest.js';
import { ARCHIVE, archiveIn } from './archive.js';
import { Deeds } from './deeds.js';
import { connectTo, explain, readinessOf, unlessMissing } from './engine.js';
import { DockerObjects } from './objects.js';

/** Copies Docker computers' homes out and in, through a container that holds nothing else. */
export class HomeVolumes {
  private readonly objects: DockerObjects;
  private readonly deeds: Deeds;

  constructor(private readonly settings: Pick<Settings, 'home' | 'docker'>) {
    this.objects = new DockerObjects(settings.home);
    this.deeds = new Deeds(this.objects);
  }

  async requireEngine(): Promise<void> {
    const { problem } = await readinessOf(this.settings.docker);
    if (problem) throw new OperatorError(`Some computers' homes are Docker volumes. ${problem}`);
  }

  async *archives(warn: (line: string) => void): AsyncIterable<{ id: string; archive: AsyncIterable<Buffer> }> {
    const owners = this.deeds.owners();
    if (owners.length) await this.requireEngine();
    for (const id of owners) {
      const volume = this.deeds.volumeOf(id);
      // Mounting one that has just been removed would make it anew.
      if (!volume || !(await this.docker.getVolume(volume).inspect().catch(unlessMissing))) continue;
      yield { id, archive: this.archive(id, volume, (line) => warn(`${id}: ${line}`)) };
    }
  }

  /** Into a new volume, so the instance that was copied may still be on this engine. */
  async restore(id: string, archive: Readable): Promise<void> {
    try {
      const volume = this.deeds.grant(id);
      await this.docker.createVolume({ Name: volume, Labels: this.objects.labelsOf(id, 'home') });
      const container = await this.containerWith(id, volume, { ReadOnly: false });
      await container.putArchive(archive, { path: GUEST.home }).finally(() => container.remove({ force: true }));
    } catch (error) {
      throw new OperatorError(`the home of ${id} was not restored: ${explain(error, this.settings.docker.host)}`);
    }
  }

  private async *archive(id: string, volume: string, warn: (line: string) => void): AsyncIterable<Buffer> {
    const container = await this.containerWith(id, volume, { ReadOnly: true });
    try {
      const output = await container.attach({ stream: true, stdout: true, stderr: true });
      await container.start();
      const { code, said } = yield* archiveIn(output as AsyncIterable<Buffer>);
      tarOutcome(code, said).forEach(warn);
    } finally {
      await container.remove({ force: true }).catch(() => undefined);
    }
  }

  private containerWith(id: string, volume: string, access: { ReadOnly: boolean }): Promise<Docker.Container> {
    return this.docker.createContainer({
      Image: this.settings.docker.image,
      Labels: this.objects.labelsOf(id, 'copy'),
      User: '0:0',
      WorkingDir: '/',
      Entrypoint: ['/bin/sh', '-c', ARCHIVE, 'copy'],
      Cmd: [...TAR_OF_LIVE_FILES, '--file=-', `--directory=${GUEST.home}`, '.'],
      Healthcheck: { Test: ['NONE'] },
      HostConfig: {
        AutoRemove: true,
        CapDrop: ['ALL'],
        // To read what an agent has locked.
        CapAdd: ['DAC_OVERRIDE'],
        SecurityOpt: ['no-new-privileges'],
        NetworkMode: 'none',
        Mounts: [{ Type: 'volume', Source: volume, Target: GUEST.home, ...access }],
        LogConfig: { Type: 'none', Config: {} },
      },
    });
  }

  /** With no deadline, since a large home takes long. */
  private get docker(): Docker {
    return connectTo(this.settings.docker.host, 0);
  }
}
