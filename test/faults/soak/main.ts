// `npm run soak`. docs/faults.md says what it does.
import { Command, InvalidArgumentError, Option } from 'commander';
import { GUARDS, withoutGuard } from './guards.js';
import { soak } from './soak.js';

function count(text: string) {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

const { without, ...options } = new Command('npm run soak --')
  .option('--turns <count>', 'how many messages a bot is sent', count, 1000)
  .option('--tasks <count>', 'how many tasks must reach Done', count, 50)
  .option('--seed <text>', 'decides the faults and what the people do', '1')
  .addOption(new Option('--without <guard>', 'run a copy that lacks this guard').choices(Object.keys(GUARDS)))
  .parse()
  .opts<{ turns: number; tasks: number; seed: string; without?: keyof typeof GUARDS }>();

const report = await (without ? withoutGuard(without, (main) => soak({ ...options, main })) : soak(options));
if (report.tasksDone < options.tasks) report.violations.push(`Only ${report.tasksDone} tasks reached Done`);
console.log(JSON.stringify(report, null, 2));
process.exitCode = report.violations.length ? 1 : 0;
