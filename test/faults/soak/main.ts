// `npm run soak`. docs/faults.md says what it does.
import { Command, InvalidArgumentError, Option } from 'commander';
import { GUARDS, withoutGuards, type Guard } from './guards.js';
import { soak, type Soak } from './soak.js';

function count(text: string) {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

const { without, ...options } = new Command('npm run soak --')
  .option('--turns <count>', 'how many messages a bot is sent', count, 1000)
  .option('--tasks <count>', 'how many tasks must reach Done', count, 50)
  .addOption(
    new Option('--rounds <count>', 'work only until each fault has come this often')
      .argParser(count)
      .conflicts(['turns', 'tasks']),
  )
  .option('--seed <text>', 'decides the faults and what the people do', '1')
  .addOption(new Option('--without <guard...>', 'run a copy that lacks these guards').choices(Object.keys(GUARDS)))
  .parse()
  .opts<Soak & { without?: Guard[] }>();

const report = await (without ? withoutGuards(without, (main) => soak({ ...options, main })) : soak(options));
console.log(JSON.stringify(report, null, 2));
process.exitCode = report.violations.length ? 1 : 0;
