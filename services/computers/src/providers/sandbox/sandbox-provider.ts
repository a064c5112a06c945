import { existsSync, realpathSync } from 'node:fs';
import { chmod, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { Id } from '#contracts';
import { isRoot, KeyedQueue, messageOf, namespaceFix, type Settings } from '#platform';
import { companyFiles } from '../company-files.js';
import type { ComputerProvider, HomeCopier } from '../provider.js';
import { sandboxed, sandboxedFromRoot } from './bubblewrap.js';
import { desktopFolderIn } from './desktop.js';
import { Disk } from './disk.js';
import { fileSystemOf } from './file-system.js';
import { GUEST } from './guest.js';
import { hostSystem, packHome, unpackHome } from './home-copy.js';
import { endKeeper, lastWordsOn, livingKeeper, REPORT_READY, startKeeper } from './keeper.js';
import { limitFlags } from './limits.js';
import { thisProduct, WORKER, type Product } from './product.js';

const BLOCKED_NAMESPACES = /namespace|[ug]id map|RTM_NEWADDR|mount proc|make \/ slave|pivot_root/i;

/** Computers as bubblewrap sandboxes on this machine. */
export class SandboxProvider implements ComputerProvider {
  private readonly folder: string;
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly settings: Partial<Pick<Settings, 'companyCertificates'>> &
      Pick<Settings, 'home' | 'bwrap'> & { cache?: string },
    private readonly product: Product = thisProduct(),
  ) {
    this.folder = join(settings.home, 'computers');
  }

  start(id: string, credential: string): Promise<void> {
    return this.afterStopping(id, async (disk) => {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await disk.prepare(credential);
      await startKeeper(disk, await this.commandFor(disk)).catch(async (error: unknown) => {
        await endKeeper(disk);
        const cause = messageOf(error);
        throw BLOCKED_NAMESPACES.test(cause) ? new Error(`${cause.replace(/\.$/, '')}. ${namespaceFix()}`) : error;
      });
      // The computer keeps its mount of the file, and the home is left with no secret in the clear.
      await rm(disk.credential);
    });
  }

  async isRunning(id: string): Promise<boolean> {
    return livingKeeper(this.diskOf(id)) !== undefined;
  }

  async running(): Promise<string[]> {
    const entries = existsSync(this.folder) ? await readdir(this.folder, { withFileTypes: true }) : [];
    const ids = entries.filter((entry) => entry.isDirectory() && Id.safeParse(entry.name).success);
    return ids.map(({ name }) => name).filter((id) => livingKeeper(this.diskOf(id)));
  }

  stop(id: string): Promise<void> {
    return this.afterStopping(id, () => Promise.resolve());
  }

  remove(id: string): Promise<void> {
    return this.afterStopping(id, (disk) => disk.remove());
  }

  handOver(from: string, to: string): Promise<void> {
    return this.afterStopping(from, async ({ folder }) => {
      const heir = this.diskOf(to).folder;
      if (existsSync(folder) && !existsSync(heir)) await rename(folder, heir);
    });
  }

  async lastWords(id: string): Promise<string> {
    return lastWordsOn(this.diskOf(id));
  }

  async copierFor(): Promise<HomeCopier> {
    return {
      hasHome: (id) => existsSync(this.diskOf(id).home),
      systemOf: async () => hostSystem(this.product),
      pack: (id, flags, signal) => packHome(this.diskOf(id), flags, signal),
      unpack: (id, archive) => this.afterStopping(id, (disk) => unpackHome(disk, archive)),
    };
  }

  private afterStopping(id: string, work: (disk: Disk) => Promise<void>): Promise<void> {
    return this.queue.run(id, async () => {
      const disk = this.diskOf(id);
      await endKeeper(disk);
      await disk.clearBoot();
      await work(disk);
    });
  }

  private async commandFor(disk: Disk): Promise<string[]> {
    const { home, bwrap, cache } = this.settings;
    const worker = join(this.product.root, WORKER);
    if (!existsSync(worker)) throw new Error(`${worker} is missing. Run \`npm run build\`.`);
    const gateway = join(home, 'gateway');
    if (await mkdir(gateway, { recursive: true })) await chmod(gateway, 0o755);
    const desktop = cache && (await desktopFolderIn(cache));
    const files = await fileSystemOf(disk, this.product, { data: home, gateway, desktop });
    // In a session of its own, the worker cannot signal the keeper's process group.
    const command = ['setsid', 'prlimit', ...limitFlags(), '--', ...REPORT_READY, 'node', join(GUEST.product, WORKER)];
    return (isRoot() ? sandboxedFromRoot : sandboxed)(locate(bwrap), files, command);
  }

  private diskOf(id: string): Disk {
    return new Disk(this.folder, id, companyFiles(this.settings.companyCertificates ?? []));
  }
}

function locate(bwrap: string): string {
  const folders = bwrap.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  const path = folders.map((folder) => resolve(folder, bwrap)).find(existsSync);
  if (!path) throw new Error(`bubblewrap (${bwrap}) is missing. Install it, or set ADJUTANT_BWRAP.`);
  return realpathSync(path);
}
