import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { FindArtifact, Id, isJob, ListArtifacts, Refusal, type Artifact, type PlanView } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { isOnStep, planNumber, reachPlan } from '../plans/reach.js';
import { inSlack } from '../tools/github-side.js';
import { Offset, pageOf } from '../tools/paging.js';
import { Illustrated, tool } from '../tools/tool.js';
import { artifactLine, remarkLine } from './wording.js';

/** Providers take 5 MB of base64. */
const MAX_SHOWN_BYTES = 3_700_000;

/** The comments come before the content, so that a reader of one page has them. */
async function show(
  artifact: Artifact,
  plan: PlanView,
  offset: number,
  context: Context,
): Promise<string | Illustrated> {
  const { name, kind, blob, description, comments } = artifact;
  const stored = await context.get(Blobs).get(blob);
  if (!stored) throw new Refusal('deleted', 'Its content has been deleted.');
  const content = await buffer(stored);
  const parts = [description && `Description: ${await context.texts.read(description)}`];
  for (const comment of comments) parts.push(`Comment: ${await remarkLine(comment, context)}`);
  if (kind !== 'image') parts.push(`Content:\n${content.toString()}`);
  const words = parts.filter(Boolean).join('\n');
  const text = [artifactLine(artifact, plan), ...(words ? [pageOf(name, words, offset)] : [])].join('\n');
  if (kind !== 'image' || offset) return text;
  if (content.length > MAX_SHOWN_BYTES) return `${text}\nThe image is too large to show to a model.`;
  return new Illustrated(text, [content.toString('base64')]);
}

export const readArtifact = tool({
  name: 'read_artifact',
  readOnly: true,
  offeredTo: inSlack,
  isAvailable: async (turn, context) => !isJob(turn.agent) || isOnStep(turn, context),
  description: "Read an artifact that a plan's step published, with members' comments on it. With no id, list them.",
  input: z.object({
    id: Id.optional().describe("The artifact's id, not its name or path."),
    plan: planNumber.optional().describe("The plan's number. Leave it out when you work on one of its steps."),
    offset: Offset,
  }),
  async run({ id, plan: number, offset }, caller) {
    const { plan } = await reachPlan(number, caller);
    if (id === undefined) {
      const lines = (await caller.send(new ListArtifacts({ planId: plan.id }))).map((one) => artifactLine(one, plan));
      return lines.length ? pageOf("the plan's artifacts", lines.join('\n'), offset) : 'The plan has no artifacts yet.';
    }
    const artifact = await caller.send(new FindArtifact({ planId: plan.id, artifactId: id }));
    if (!artifact) throw new Refusal('unknown-artifact', 'The plan has no such artifact. Give no id to list them.');
    return show(artifact, plan, offset, caller);
  },
});
