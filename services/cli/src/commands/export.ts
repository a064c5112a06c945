import {
  ExportApprovals,
  ExportHandoffs,
  ExportPlans,
  ExportTasks,
  ExportUsage,
  type ExportPage,
  type Message,
} from '#contracts';
import type { RunningServices } from '#eventing';
import type { Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import { loadModules } from '../services/modules.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

type Rows = ExportPage['rows'];

export const exportRows = (given: Settings): Promise<Answer> =>
  withServers(given, async (settings, stopped) =>
    withServices(settings, await loadModules(stopped ? ['ledger', 'approvals', 'identity'] : []), async (services) => {
      const json = {
        tasks: await allPages(services, ExportTasks),
        handoffs: await allPages(services, ExportHandoffs),
        approvals: await allPages(services, ExportApprovals),
        usage: await allPages(services, ExportUsage),
        plans: await allPages(services, ExportPlans),
      };
      return {
        json,
        lines: Object.entries(json).flatMap(([name, rows]) => [
          `${name}: ${rows.length}`,
          ...rows.map(name === 'usage' ? describeUsage : describe),
        ]),
      };
    }),
  );

async function allPages(
  { send }: RunningServices,
  Query: new (data: { after: number }) => Message<ExportPage>,
): Promise<Rows> {
  const rows: Rows = [];
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: ExportPage = await send(new Query({ after }));
    rows.push(...page.rows);
    after = page.next;
  }
  return rows;
}

const describe = ({ number, id, status, title, kind }: Rows[number]): string =>
  `  ${number ? `#${number}` : id}  ${String(status).padEnd(12)} ${title ?? kind ?? ''}`;

const describeUsage = ({ day, personId, turnId, calls, estimatedCalls, input, output, cached }: Rows[number]): string =>
  `  ${day}  ${turnId}  ${personId}  calls ${calls} (${estimatedCalls} estimated), in ${input} (${cached} cached), out ${output}`;
