import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { AddArtifact, ARTIFACT_LIMITS, artifactBlob, ArtifactKind, FindArtifact, idFrom } from '#contracts';
import { isJob, Refusal } from '#contracts';
import { Blobs } from '#eventing';
import { ARTIFACT_TOOL, safeFileName } from '#worker-protocol';
import { isOnStep, taskOfTurn } from '../plans/reach.js';
import { checkArtifactForSecrets } from '../secrets/keep-out.js';
import { inSlack } from '../tools/github-side.js';
import { tool } from '../tools/tool.js';
import { contentOf, kindNamed, megabytes } from './kinds.js';

/** The worker's half of this tool reads the file. */
export const publishArtifact = tool({
  name: ARTIFACT_TOOL,
  offeredTo: inSlack,
  isAvailable: isOnStep,
  description:
    "Publish a file from your computer on your step of the plan. People open it on the plan's page and comment on it, " +
    `and the agents of later steps can read it. Text may have ${megabytes(ARTIFACT_LIMITS.textBytes)}, and an image ` +
    `${megabytes(ARTIFACT_LIMITS.imageBytes)}. HTML is shown with no network, so it must be one whole file. It cannot ` +
    `be changed or taken back, and a task can publish ${ARTIFACT_LIMITS.aTask}.`,
  input: z.object({
    path: z.string().min(1).max(4096).describe('Absolute, or relative to your working directory.'),
    name: z.string().trim().min(1).max(200).optional().describe('What to call it, if not its own name.'),
    kind: ArtifactKind.optional().describe('When left out, its extension decides. Any other text is a log.'),
    description: z.string().trim().min(1).max(1000).optional().describe('What it shows, in a sentence or two.'),
  }),
  async run({ path, name: called, kind: wanted, description: about }, caller) {
    const { turn, part, send, texts, get } = caller;
    const task = await taskOfTurn(turn, caller);
    if (!task?.step || !isJob(turn.agent)) throw new Refusal('no-step', "Only the job of a plan's step can publish.");
    const { id: taskId, projectId, repo, step } = task;
    const { planId, stepId } = step;
    const given = called ?? posix.basename(path);
    const { content, kind, mediaType } = contentOf(part, wanted ?? kindNamed(given) ?? kindNamed(path));
    await checkArtifactForSecrets(content, [given, about ?? ''], { turn, repo }, caller);

    const [name, author] = [safeFileName(given), turn.agent.kind];
    // Named by its bytes, so that no later call can swap what people have commented on.
    const artifactId = idFrom(taskId, author, name, kind, createHash('sha256').update(content).digest('hex'));
    const published = `Published ${name} (${kind}) as artifact ${artifactId}.`;
    if (await send(new FindArtifact({ planId, artifactId }))) return published;

    const blob = artifactBlob(projectId, artifactId);
    await get(Blobs).put(blob, Readable.from([content]));
    const description = about && (await texts.put(projectId, `artifact-${artifactId}`, about));
    const file = { artifactId, name, kind, mediaType, description, blob, bytes: content.length };
    try {
      await send(new AddArtifact({ ...file, planId, stepId, taskId, author }));
    } catch (error) {
      if (error instanceof Refusal)
        await Promise.all([get(Blobs).delete(blob), description && texts.delete(description)]);
      throw error;
    }
    return published;
  },
});
