import { z } from 'zod';
import { query } from './message.js';

const cursor = z.object({ after: z.number().default(0) });

/** Rows in the order they were made. `next` is the following page's `after`, and is absent on the last page. */
export const ExportPage = z.object({ rows: z.array(z.record(z.string(), z.unknown())), next: z.number().optional() });
export type ExportPage = z.infer<typeof ExportPage>;

export class ExportTasks extends query('task.export', cursor, ExportPage) {}
export class ExportPlans extends query('plan.export-all', cursor, ExportPage) {}
export class ExportHandoffs extends query('handoff.export', cursor, ExportPage) {}
export class ExportApprovals extends query('approval.export', cursor, ExportPage) {}
