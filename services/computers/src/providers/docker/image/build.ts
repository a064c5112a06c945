import { OperatorError, packageRoot, proxyVariables, type Settings } from '#platform';
import { PROTOCOL } from '#worker-protocol';
import { connectTo, explain, unlessMissing } from '../engine.js';
import { archiveOfContext, contextFiles, DOCKERFILE } from './context.js';
import { mirrored } from './mirror.js';
import { followOutput } from './output.js';

export const DEFAULT_BASE = 'node:22-bookworm-slim';
export const PROTOCOL_LABEL = 'adjutant.protocol';

export interface BuildOptions {
  base?: string;
  /** Pull the base again and reuse no step, which brings Debian's latest fixes. */
  fresh?: boolean;
  /** The package whose worker goes in. */
  root?: string;
  onOutput?: (text: string) => void;
}

/** Builds the computers' image under the name in the settings, and gives its id. */
export async function buildImage(
  {
    docker: { host, image, mirror },
    proxy,
    companyCertificates,
  }: Pick<Settings, 'docker' | 'proxy' | 'companyCertificates'>,
  { base = DEFAULT_BASE, fresh = false, root = packageRoot(), onOutput }: BuildOptions = {},
): Promise<string> {
  const docker = connectTo(host, 0);
  try {
    // A base that was made on this engine is on no mirror.
    const isHere = await docker.getImage(base).inspect().catch(unlessMissing);
    const isHomeMade = isHere && !isHere.RepoDigests?.length;
    const output = await docker.buildImage(archiveOfContext(contextFiles(root), companyCertificates), {
      t: image,
      dockerfile: DOCKERFILE,
      buildargs: { BASE_IMAGE: isHomeMade ? base : mirrored(base, mirror), ...proxyVariables(proxy) },
      labels: { [PROTOCOL_LABEL]: String(PROTOCOL) },
      forcerm: true,
      nocache: fresh,
      ...(fresh && !isHomeMade && { pull: true }),
    });
    await followOutput(output, onOutput);
    return (await docker.getImage(image).inspect()).Id;
  } catch (error) {
    throw new OperatorError(`The image could not be built from ${base}: ${explain(error, host)}`);
  }
}
