import { z } from 'zod';
import type { Settings } from '#platform';
import { PROTOCOL } from '#worker-protocol';
import { connectTo, readinessOf } from '../../../computers/src/providers/docker/engine.js';
import { PROTOCOL_LABEL } from '../../../computers/src/providers/docker/image/build.js';
import { check, DEADLINE_MS, failed, passed, type Finding, type Outcome } from '../checks/finding.js';

const ENGINE_FIX = 'Start a Docker engine, 20.10 or later, or set ADJUTANT_COMPUTERS=sandbox.';
const IMAGE_FIX = 'Run `adjutant computer build`, then `adjutant computer update`.';

const Info = z.object({
  ServerVersion: z.string(),
  MemoryLimit: z.boolean().optional(),
  CpuCfsQuota: z.boolean().optional(),
  PidsLimit: z.boolean().optional(),
});

/** Says nothing where Docker is neither there nor asked for. */
export async function checkDocker({ computers, docker }: Settings): Promise<Finding[]> {
  if (computers && computers !== 'docker') return [];
  const { has, problem } = await readinessOf(docker);
  if (has === 'nothing') return computers ? [{ name: 'Docker engine', ...failed(problem, ENGINE_FIX) }] : [];
  const client = connectTo(docker.host, DEADLINE_MS);
  const engine = await check('Docker engine', ENGINE_FIX, async () => judgeEngine(Info.parse(await client.info())));
  const image = await check('Docker image', IMAGE_FIX, async () => {
    if (problem)
      return { status: computers ? 'failed' : 'skipped', detail: `${docker.image} is missing`, fix: IMAGE_FIX };
    const protocol = (await client.getImage(docker.image).inspect()).Config.Labels?.[PROTOCOL_LABEL];
    return protocol === String(PROTOCOL)
      ? passed(`${docker.image} fits this version`)
      : failed(`${docker.image} was not built by this version of Adjutant`, IMAGE_FIX);
  });
  return [engine, image];
}

function judgeEngine({ ServerVersion: version, MemoryLimit, CpuCfsQuota, PidsLimit }: z.infer<typeof Info>): Outcome {
  if (parseInt(version) < 20) return failed(`version ${version} is too old`, ENGINE_FIX);
  const limits = Object.entries({ memory: MemoryLimit, CPU: CpuCfsQuota, processes: PidsLimit });
  const lacking = limits.filter(([, works]) => !works).map(([name]) => name);
  return lacking.length
    ? failed(`it cannot limit ${lacking.join(' or ')}`, 'Give the engine those cgroup controllers.')
    : passed(`version ${version}, with limits on memory, CPU and processes`);
}
