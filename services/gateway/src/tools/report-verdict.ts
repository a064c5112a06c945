import { z } from 'zod';
import { LongText, ReportVerdict } from '#contracts';
import { agentOf, tool } from './tool.js';

const { result, summary } = ReportVerdict.schema.shape;

export const reportVerdict = tool({
  name: 'report_verdict',
  description: 'Give your verdict on the commit you were sent to check. You can do so once; then end your turn.',
  input: z.object({
    result: result.describe('pass: it does what was asked. issues: it needs changes. blocked: you could not tell.'),
    summary: summary.describe('One or two sentences, shown to people.'),
    report: LongText.optional().describe('What you ran, and what you saw.'),
  }),
  async run(verdict, { turn, callId, send, texts }) {
    const { projectId, taskId, jobId } = agentOf(turn, 'verifier');
    const report = verdict.report && (await texts.put(projectId, callId, verdict.report));
    await send(new ReportVerdict(taskId, { ...verdict, jobId, report }));
    return `Your verdict, "${verdict.result}", is recorded.`;
  },
});
