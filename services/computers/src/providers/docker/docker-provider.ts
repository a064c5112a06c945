import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type Docker from 'dockerode';
import { clip, KeyedQueue, type Settings } from '#platform';
import { removeStack } from '../../stacks/site.js';
import { companyFiles } from '../company-files.js';
import type { ComputerProvider, HomeCopier } from '../provider.js';
import { GUEST } from '../sandbox/guest.js';
import { packHome } from './archive.js';
import { archiveOf, containerFor, lastWordsIn, newHomeMount, type Blueprint } from './container.js';
import { Deeds } from './deeds.js';
import { connectTo, explain, hasStatus, isUnreachable, missingImage, unlessMissing } from './engine.js';
import { DockerObjects, LABELS } from './objects.js';

/** Chromium saves its cookies only as it closes. */
const GRACE_SECONDS = 30;

const computerOf = ({ Labels }: Docker.ContainerInfo): string => Labels[LABELS.computer] ?? '';

/** While the engine is down its computers count as off. One that outlives it is later stopped as a stray. */
function unlessEngineDown(error: unknown): undefined {
  if (isUnreachable(error)) return undefined;
  throw error;
}

/** Computers as containers. Each start makes a new one from the present image, and only the home volume lasts. */
export class DockerProvider implements ComputerProvider {
  readonly objects: DockerObjects;
  private readonly deeds: Deeds;
  private readonly queue = new KeyedQueue();
  private client?: Docker;

  constructor(private readonly settings: Pick<Settings, 'home' | 'docker' | 'companyCertificates'>) {
    this.objects = new DockerObjects(settings.home);
    this.deeds = new Deeds(this.objects);
  }

  get docker(): Docker {
    return (this.client ??= connectTo(this.settings.docker.host));
  }

  /** Whether this is a Docker computer, on or off. Needs no engine. */
  has(id: string): boolean {
    return this.deeds.has(id);
  }

  all(): string[] {
    return this.deeds.owners();
  }

  start(id: string, credential: string): Promise<void> {
    return this.inTurn(id, async () => {
      const { docker: settings, companyCertificates } = this.settings;
      const image = await this.docker.getImage(settings.image).inspect().catch(unlessMissing);
      if (!image) throw new Error(missingImage(settings.image));
      await this.end(id);
      const container = await this.docker.createContainer(containerFor(await this.prepare(id), settings));
      try {
        // As a file, since `docker inspect` shows variables and arguments.
        const files = [{ path: GUEST.credential, text: credential }, ...companyFiles(companyCertificates)];
        await container.putArchive(await archiveOf(files), { path: '/' });
        await container.start();
      } catch (error) {
        await this.discard(id);
        throw error;
      }
    });
  }

  async isRunning(id: string): Promise<boolean> {
    return (await this.inspect(id).catch(unlessEngineDown))?.State.Running ?? false;
  }

  async running(): Promise<string[]> {
    return ((await this.containers().catch(unlessEngineDown)) ?? []).map(computerOf);
  }

  /** Those that still run an image which the setting no longer names. */
  async outdated(): Promise<string[]> {
    const { Id: current } = await this.docker.getImage(this.settings.docker.image).inspect();
    return (await this.containers()).filter(({ ImageID }) => ImageID !== current).map(computerOf);
  }

  stop(id: string): Promise<void> {
    return this.inTurn(id, () => this.end(id).catch(unlessEngineDown));
  }

  remove(id: string): Promise<void> {
    return this.inTurn(id, async () => {
      await this.discard(id);
      const volume = this.deeds.volumeOf(id);
      if (volume) await this.docker.getVolume(volume).remove().catch(unlessMissing);
      this.deeds.revoke(id);
    });
  }

  handOver(from: string, to: string): Promise<void> {
    return this.inTurn(from, async () => {
      await this.end(from);
      this.deeds.transfer(from, to);
    });
  }

  async lastWords(id: string): Promise<string> {
    return (await this.readWords(id).catch(() => undefined)) ?? this.deeds.wordsOf(id);
  }

  async copierFor(): Promise<HomeCopier> {
    const newest = async (): Promise<string> => (await this.docker.getImage(this.settings.docker.image).inspect()).Id;
    return {
      hasHome: (id) => this.has(id),
      systemOf: async (id) => `docker ${(await this.inspect(id))?.Image ?? (await newest())}`,
      pack: (id, flags, signal) => packHome(this.containerOf(id), flags, signal),
      unpack: (id, archive) => this.inTurn(id, () => this.fillHome(id, archive)),
    };
  }

  /** Removes this home's dead containers, and those and volumes that are no computer's. Throws once all were tried. */
  async sweep(): Promise<void> {
    const containers = await this.containers({ all: true }).catch(unlessEngineDown);
    if (!containers || !this.objects.mayExist) return;
    const ends = await Promise.allSettled(
      containers.map(computerOf).map((id) =>
        this.inTurn(id, async () => {
          if (!this.has(id)) await this.discard(id);
          else if (['exited', 'dead'].includes((await this.inspect(id))?.State.Status ?? '')) await this.end(id);
        }),
      ),
    );
    const { Volumes } = await this.docker.listVolumes({ filters: this.objects.filterFor('home') });
    const owned = this.deeds.volumes();
    const leftovers = (Volumes ?? []).filter(({ Name }) => !owned.includes(Name));
    const removals = await Promise.allSettled(
      leftovers.map(({ Name }) => this.docker.getVolume(Name).remove().catch(unlessMissing)),
    );
    const failed = [...ends, ...removals].find((outcome) => outcome.status === 'rejected');
    if (failed) throw failed.reason;
  }

  /** Through a container that never starts. Until the deed is written, `sweep` takes both for leftovers. */
  private async fillHome(id: string, archive: Readable): Promise<void> {
    const homeVolume = this.deeds.newName(id);
    await this.discard(id);
    try {
      const container = await this.docker.createContainer({
        name: this.objects.containerOf(id),
        Image: this.settings.docker.image,
        Labels: this.objects.labelsOf(id, 'computer'),
        HostConfig: { NetworkMode: 'none', Mounts: [newHomeMount(homeVolume, this.objects.labelsOf(id, 'home'))] },
      });
      await container.putArchive(archive, { path: GUEST.home });
      this.deeds.grant(id, homeVolume);
    } finally {
      await this.discard(id);
      if (!this.has(id)) await this.docker.getVolume(homeVolume).remove().catch(unlessMissing);
    }
  }

  private async prepare(id: string): Promise<Blueprint> {
    const gateway = await this.gateway();
    const homeVolume = this.deeds.grant(id);
    await this.docker.createVolume({ Name: homeVolume, Labels: this.objects.labelsOf(id, 'home') });
    return { name: this.objects.containerOf(id), labels: this.objects.labelsOf(id, 'computer'), homeVolume, gateway };
  }

  private async gateway(): Promise<Blueprint['gateway']> {
    const { gatewayVolume } = this.settings.docker;
    if (gatewayVolume) {
      // The engine would make an empty one, and the worker would dial it for ever.
      const volume = await this.docker.getVolume(gatewayVolume).inspect().catch(unlessMissing);
      if (!volume) throw new Error(`ADJUTANT_GATEWAY_VOLUME is ${gatewayVolume}, but there is no such volume.`);
      return { Type: 'volume', Source: gatewayVolume };
    }
    const folder = join(this.settings.home, 'gateway');
    if (await mkdir(folder, { recursive: true })) await chmod(folder, 0o755);
    return { Type: 'bind', Source: folder };
  }

  private async end(id: string): Promise<void> {
    if (!(await this.inspect(id))) return this.discard(id);
    await this.containerOf(id)
      .stop({ t: GRACE_SECONDS })
      .catch((error: unknown) => (hasStatus(error, 304) ? undefined : unlessMissing(error)));
    const words = await this.readWords(id).catch(() => '');
    if (this.has(id)) this.deeds.keepWords(id, words);
    await this.discard(id);
  }

  private async discard(id: string): Promise<void> {
    if (!this.objects.mayExist) return;
    await this.containerOf(id).remove({ force: true, v: true }).catch(unlessMissing);
    await removeStack(this, id);
  }

  private async readWords(id: string): Promise<string> {
    const container = this.containerOf(id);
    const { State } = await container.inspect();
    if (State.OOMKilled) return `It ran out of its ${this.settings.docker.limits.mebibytes} MiB of memory.`;
    return clip(lastWordsIn(await container.logs({ stdout: true, stderr: true, tail: 50 })), 1000);
  }

  private async inspect(id: string): Promise<Docker.ContainerInspectInfo | undefined> {
    return this.objects.mayExist ? this.containerOf(id).inspect().catch(unlessMissing) : undefined;
  }

  private async containers({ all = false } = {}): Promise<Docker.ContainerInfo[]> {
    return this.objects.mayExist
      ? this.docker.listContainers({ all, filters: this.objects.filterFor('computer') })
      : [];
  }

  private containerOf(id: string): Docker.Container {
    return this.docker.getContainer(this.objects.containerOf(id));
  }

  private inTurn(id: string, work: () => Promise<void>): Promise<void> {
    return this.queue.run(id, work).catch((error: unknown) => {
      throw new Error(explain(error, this.settings.docker.host), { cause: error });
    });
  }
}
