import { messageOf, OperatorError, silenceLogs, type Settings } from '#platform';
import { failed, type Finding } from '../checks/finding.js';
import type { DoctorOptions } from '../doctor/examine.js';
import { loadSettings } from '../home/saved.js';
import { printable } from '../system/terminal.js';

const MARKS = { passed: 'ok', failed: 'FAILED', skipped: 'skipped', unchecked: 'unchecked' };

const linesOf = ({ status, name, detail, fix }: Finding): string[] => [
  `${MARKS[status].padEnd(11)}${name}: ${detail}`,
  ...(fix ? [`${''.padEnd(11)}${fix}`] : []),
];

async function examineAll(options: DoctorOptions, report: (finding: Finding) => void): Promise<void> {
  let settings: Settings;
  try {
    settings = loadSettings();
  } catch (error) {
    return report({
      name: 'Settings',
      ...failed(messageOf(error), 'Correct that first: every other check needs them.'),
    });
  }
  // The findings say what the services in this process would log, and a logger takes its level as it loads.
  if (!process.env.ADJUTANT_LOG_LEVEL) silenceLogs();
  const [{ examine }, { withScratch }] = [await import('../doctor/examine.js'), await import('../doctor/scratch.js')];
  await withScratch(async (scratch) => {
    for await (const finding of examine(settings, options, scratch)) report(finding);
  });
}

export async function doctor(options: DoctorOptions & { json?: boolean }): Promise<void> {
  if (options.channel && !options.live) throw new OperatorError('--channel is for --live');
  const findings: Finding[] = [];
  await examineAll(options, (finding) => {
    findings.push(finding);
    if (!options.json) console.log(linesOf(finding).map(printable).join('\n'));
  });
  const failures = findings.filter(({ status }) => status === 'failed').length;
  const checks = findings.map(({ name, status, detail, fix }) => ({ name, status, detail, fix }));
  if (options.json) console.log(JSON.stringify({ ok: !failures, checks }, null, 2));
  if (failures) throw new OperatorError(`${failures} of ${findings.length} checks failed`);
}
