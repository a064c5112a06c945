import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { rootCertificates } from 'node:tls';
import type Docker from 'dockerode';
import { idFrom, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { cpuLimit } from '../providers/docker/container.js';
import { connectTo, explain, unlessMissing } from '../providers/docker/engine.js';
import { followOutput } from '../providers/docker/image/output.js';
import { mirrored } from '../providers/docker/image/mirror.js';
import type { Build } from '../templates/compose-file.js';
import type { Member, Plan } from '../templates/plan.js';
import { contextOf, type ContextFile } from './build-context.js';
import { withBuildNetwork } from './build-proxy.js';
import { basesOf, BUNDLE_FILE, CA_FILE, RECIPE_FILE, recipeOf } from './recipe.js';
import type { Site } from './site.js';
import { folderSource, repoSource, type Source } from './sources.js';
import type { Progress } from './step.js';

/** Of each service from each repo. */
const VERSIONS_KEPT = 3;

export interface Order {
  plan: Plan;
  site: Site;
  turn: Turn;
  key: string;
}

/** Gets the images of one stack ready, building only what no earlier job has. */
export class Images {
  private readonly settings: Settings;
  private readonly docker: Docker;
  /** A build or a pull may be silent for long, and its stage has a time limit. */
  private readonly patient: Docker;

  constructor(
    private readonly order: Order,
    private readonly context: Context,
    private readonly progress: Progress,
  ) {
    this.settings = context.get(Settings);
    this.docker = order.site.docker;
    this.patient = connectTo(this.settings.docker.host, 0);
  }

  async of(member: Member): Promise<string> {
    try {
      return member.build ? await this.built(member, member.build) : (await this.pulled(member.image ?? '')).name;
    } catch (error) {
      throw new Error(`${member.name}: ${explain(error, this.settings.docker.host)}`, { cause: error });
    }
  }

  private async pulled(image: string): Promise<{ name: string; id: string }> {
    const name = mirrored(image, this.settings.docker.mirror);
    for (const known of new Set([name, image])) {
      const found = await this.find(known);
      if (found) return { name: known, id: found.Id };
    }
    this.progress.add(`Pulling ${name}\n`);
    try {
      await this.follow(await this.patient.pull(name, { abortSignal: this.progress.signal }));
    } catch (error) {
      throw new Error(`${name} could not be pulled. ${explain(error, this.settings.docker.host)}`, { cause: error });
    }
    return { name, id: (await this.docker.getImage(name).inspect()).Id };
  }

  /** The Dockerfile is always the template's. A repo's own could have the engine fetch any address or read any image. */
  private async built(member: Member, build: Build): Promise<string> {
    const { plan, site, turn } = this.order;
    const { folder } = plan.template;
    const source = member.source
      ? await repoSource(member.source, turn, this.context, this.progress.signal)
      : await folderSource(folder, build.context);
    const dockerfile = await readFile(resolve(folder, build.context, build.dockerfile), 'utf8');
    const bases = new Map<string, string>();
    for (const base of basesOf(dockerfile)) bases.set(base, (await this.pulled(base)).id);
    const recipe = recipeOf(dockerfile, bases, this.settings.companyCertificates.length > 0);
    const series = `adjutant-${site.objects.homeId}-stack-${idFrom(plan.template.name, member.name, source.origin).slice(0, 12)}`;
    const image = `${series}:${idFrom(source.version, recipe, JSON.stringify(build))}`;
    if (await this.find(image)) {
      this.progress.add(`${member.name} is already built from ${source.title}\n`);
      return image;
    }
    this.progress.add(`Building ${member.name} from ${source.title}\n`);
    await this.build(image, build, recipe, source);
    await this.removeOldVersions(series, image);
    return image;
  }

  private build(image: string, { args, target }: Build, recipe: string, source: Source): Promise<void> {
    const { site, key } = this.order;
    const { signal } = this.progress;
    const { mebibytes, cpus } = this.settings.docker.limits;
    const { CpuPeriod: cpuperiod, CpuQuota: cpuquota } = cpuLimit(cpus);
    const limits = { memory: mebibytes * 2 ** 20, memswap: mebibytes * 2 ** 20, cpuperiod, cpuquota };
    return withBuildNetwork(site, { key, signal }, ({ networkmode, variables }) =>
      source.withFiles(async (files) => {
        const options = {
          t: image,
          dockerfile: RECIPE_FILE,
          buildargs: { ...args, ...variables },
          networkmode,
          forcerm: true,
        };
        const context = contextOf(this.ownFiles(recipe), files);
        await this.follow(
          await this.patient.buildImage(context, {
            ...options,
            ...limits,
            ...(target && { target }),
            abortSignal: signal,
          }),
        );
      }),
    );
  }

  private ownFiles(recipe: string): ContextFile[] {
    const company = this.settings.companyCertificates;
    const trust = { [CA_FILE]: company.join('\n'), [BUNDLE_FILE]: [...rootCertificates, ...company].join('\n') };
    return Object.entries({ [RECIPE_FILE]: recipe, ...(company.length && trust) }).map(([name, text]) => ({
      header: { name, mode: 0o644 },
      content: Buffer.from(text),
    }));
  }

  private follow(output: NodeJS.ReadableStream): Promise<void> {
    return followOutput(addAbortSignal(this.progress.signal, output as Readable), (text) => this.progress.add(text));
  }

  private async removeOldVersions(series: string, newest: string): Promise<void> {
    const images = await this.docker.listImages({ filters: { reference: [series] } });
    const tags = images.sort((a, b) => b.Created - a.Created).flatMap(({ RepoTags }) => RepoTags ?? []);
    for (const tag of tags.filter((tag) => tag.startsWith(`${series}:`) && tag !== newest).slice(VERSIONS_KEPT - 1)) {
      // One that is in use stays until the next build.
      await this.docker
        .getImage(tag)
        .remove()
        .catch(() => undefined);
    }
  }

  private find(image: string): Promise<Docker.ImageInspectInfo | undefined> {
    return this.docker.getImage(image).inspect().catch(unlessMissing);
  }
}
