import { buffer } from 'node:stream/consumers';
import { ExportPlan, FindArtifact, FindPlan, FindProject, type Artifact } from '#contracts';
import { Blobs, type Context } from '#eventing';
import type { PageKind } from '../pages/kind.js';
import { PlanSocket, type ViewedPlan } from './plan-socket.js';
import { withoutLinks } from './preview.js';

const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;

async function load(
  { planId }: ViewedPlan,
  artifactId: string,
  { send, get }: Context,
): Promise<(Artifact & { body: Buffer }) | undefined> {
  const artifact = await send(new FindArtifact({ planId, artifactId }));
  const content = artifact && (await get(Blobs).get(artifact.blob));
  return artifact && content && { ...artifact, body: await buffer(content) };
}

export const planPage: PageKind<ViewedPlan> = {
  name: 'plan',
  sockets: { live: { serve: (visit) => new PlanSocket(visit).serve() } },

  async find(id, person, { send }) {
    const plan = await send(new FindPlan({ id }));
    const project = plan && (await send(new FindProject({ id: plan.projectId })));
    if (!plan || !project || !person.workspaceIds.includes(project.workspaceId)) return undefined;
    return { title: `Plan ${plan.number}: ${plan.title}`, planId: id, number: plan.number, project: project.name };
  },

  async file(subject, folder, name, context) {
    if (folder === 'export' && name === 'json') {
      const file = await context.send(new ExportPlan({ planId: subject.planId }));
      return { as: 'download', name: `plan-${subject.number}.json`, body: `${JSON.stringify(file, null, 2)}\n` };
    }
    if (!['artifacts', 'images', 'frames'].includes(folder)) return undefined;
    const artifact = await load(subject, name, context);
    if (!artifact) return undefined;
    const { kind, mediaType = '', body } = artifact;
    if (folder === 'artifacts') return { as: 'download', name: artifact.name, body };
    if (folder === 'frames') return kind === 'html' ? { as: 'frame', body: withoutLinks(body.toString()) } : undefined;
    return kind === 'image' && IMAGE_TYPES.test(mediaType) ? { as: 'image', type: mediaType, body } : undefined;
  },
};
