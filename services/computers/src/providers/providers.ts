import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '#platform';
import { providerForNew, type ProviderName } from './choice.js';
import { DockerProvider } from './docker/docker-provider.js';
import { KubernetesProvider } from './kubernetes/kubernetes-provider.js';
import type { ComputerProvider, HomeCopier } from './provider.js';
import { Disk } from './sandbox/disk.js';
import { SandboxProvider } from './sandbox/sandbox-provider.js';

/** Every provider as one. A computer stays with the provider that has its home, whatever the settings say later. */
export class Providers implements ComputerProvider {
  readonly pods?: KubernetesProvider;
  /** With no cluster to ask, `sandbox` says what the cluster would of a computer that never was. */
  private readonly kubernetes: ComputerProvider;
  private readonly sandbox: SandboxProvider;

  constructor(
    private readonly settings: Settings,
    readonly docker = new DockerProvider(settings),
  ) {
    this.sandbox = new SandboxProvider(settings);
    this.pods = settings.kubernetes && new KubernetesProvider(settings, settings.kubernetes);
    this.kubernetes = this.pods ?? this.sandbox;
  }

  /** The provider that a computer has, or would get if it started now. */
  async nameFor(id: string): Promise<ProviderName> {
    return this.makerOf(id) ?? providerForNew(this.settings);
  }

  async start(id: string, credential: string, isNewest?: () => Promise<boolean>): Promise<void> {
    const provider: ComputerProvider = this[await this.nameFor(id)];
    await provider.start(id, credential, isNewest);
  }

  isRunning(id: string): Promise<boolean> {
    return this.of(id).isRunning(id);
  }

  async running(): Promise<string[]> {
    return [...(await this.runningHere()), ...((await this.pods?.running()) ?? [])];
  }

  /** Those on this machine. */
  async runningHere(): Promise<string[]> {
    return [...(await this.sandbox.running()), ...(await this.docker.running())];
  }

  stop(id: string): Promise<void> {
    return this.of(id).stop(id);
  }

  remove(id: string): Promise<void> {
    return this.of(id).remove(id);
  }

  handOver(from: string, to: string): Promise<void> {
    return this.makerOf(to) ? this.stop(from) : this.of(from).handOver(from, to);
  }

  lastWords(id: string): Promise<string> {
    return this.of(id).lastWords(id);
  }

  async copierFor(id: string): Promise<HomeCopier | undefined> {
    const provider: ComputerProvider = this[await this.nameFor(id)];
    return provider.copierFor?.(id);
  }

  private makerOf(id: string): ProviderName | undefined {
    if (this.docker.has(id)) return 'docker';
    return existsSync(new Disk(join(this.settings.home, 'computers'), id).folder) ? 'sandbox' : undefined;
  }

  /** A computer with no home on this machine is the cluster's, or never was. */
  private of(id: string): ComputerProvider {
    return this[this.makerOf(id) ?? 'kubernetes'];
  }
}
