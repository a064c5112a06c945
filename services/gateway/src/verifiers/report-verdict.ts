import { Readable } from 'node:stream';
import { z } from 'zod';
import { FindTask, idFrom, isTestsOnly, Refusal, ReportVerdict, screenshotBlob, type Findings } from '#contracts';
import { Blobs } from '#eventing';
import { VERDICT_SCREENSHOTS, VERDICT_TOOL } from '#worker-protocol';
import { checkMayPass } from '../bases/checks.js';
import { agentOf, tool, type Caller } from '../tools/tool.js';
import { examOf } from './exam.js';
import { Answer, answered, reportOf, withEvidence } from './judge.js';
import { picturesIn } from './screenshots.js';

const { result, summary } = ReportVerdict.schema.shape;

const OLD_WORKER =
  "The verifier's computer runs an older image, which sends no screenshots and obeys the pull request's own " +
  'instructions. Whoever runs Adjutant must rebuild it with `adjutant computer build`.';

type Said = Omit<ReportVerdict['data'], 'jobId' | 'screenshots'>;

/** A picture is named by its bytes, so no later call can swap one that a verdict shows. */
async function record(said: Said, pictures: Buffer[], { turn, send, get }: Caller): Promise<void> {
  const { projectId, taskId, jobId } = agentOf(turn, 'verifier');
  const named = new Map(pictures.map((bytes) => [idFrom(jobId, bytes.toString('base64')), bytes]));
  for (const [id, bytes] of named) await get(Blobs).put(screenshotBlob(projectId, id), Readable.from([bytes]));
  try {
    await send(new ReportVerdict(taskId, { ...said, jobId, screenshots: [...named.keys()] }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const kept = (await send(new FindTask({ id: taskId })))?.verdict?.screenshots ?? [];
    for (const id of named.keys()) if (!kept.includes(id)) await get(Blobs).delete(screenshotBlob(projectId, id));
    throw error;
  }
}

/** The worker's half of this tool reads the screenshots. */
export const reportVerdict = tool({
  name: VERDICT_TOOL,
  description: 'Give your verdict on the commit you were sent to check. You can do so once; then end your turn.',
  input: z.object({
    result: result.describe('pass: it does what was asked. issues: it needs changes. blocked: you could not tell.'),
    summary: summary.describe('One or two sentences, shown to people.'),
    conditions: z.array(Answer).max(100).default([]).describe('Your answer to each condition. A pass needs all met.'),
    report: z.string().trim().max(100_000).optional().describe('What else you ran and saw, in Markdown.'),
    screenshots: z
      .array(z.string().min(1).max(4096))
      .max(VERDICT_SCREENSHOTS.count)
      .default([])
      .describe('Paths of PNG files, of at most 2 MB each.'),
  }),
  async run(input, caller) {
    const { turn, callId, part, texts } = caller;
    if (!part?.files) {
      await record({ result: 'blocked', summary: OLD_WORKER }, [], caller);
      return `Your verdict is recorded as "blocked". ${OLD_WORKER}`;
    }
    const { task, sha, config, exam } = await examOf(turn, caller);
    if (input.result === 'pass') await checkMayPass(task, sha, turn.requester, caller);
    const findings: Findings = {
      conditions: answered(exam.conditions, input.conditions, input.result),
      changes: exam.changes,
      changeCount: exam.changeCount,
      notes: input.report,
    };
    const pictures = picturesIn(input.screenshots, part.files);
    const said = { result: input.result, summary: input.summary };
    const outcome = withEvidence(said, { devUrl: config.commands.devUrl, screenshots: pictures.length });
    const stored = {
      report: await texts.put(task.projectId, callId, reportOf(findings)),
      findings: await texts.put(task.projectId, `findings-${callId}`, JSON.stringify(findings)),
    };
    await record({ ...outcome, ...stored }, pictures, caller);
    if (outcome.result !== input.result) return `Your pass is recorded as "blocked". ${outcome.summary}`;
    const how = !pictures.length && isTestsOnly(outcome) ? ', as tests only' : '';
    return `Your verdict, "${outcome.result}", is recorded${how}.`;
  },
});
