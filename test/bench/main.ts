// `npm run bench`. Progress goes to stderr, so that `--json` stays clean.
import { Command, InvalidArgumentError, Option } from 'commander';
import { measureCommands } from './commands.js';
import { FIGURES, linesOf, type FigureName, type Figures } from './figures.js';
import { measureHistory } from './history.js';
import { measureAwake, measureAsleep, measureFiftyThreads } from './replies.js';
import { measureSecondJob } from './second-job.js';
import { traceReplies } from './trace.js';

const FEWEST_EVENTS = 10_000;

function eventCount(text: string) {
  const count = Number(text);
  if (Number.isInteger(count) && count >= FEWEST_EVENTS) return count;
  throw new InvalidArgumentError(`It must be a whole number, ${FEWEST_EVENTS} or more.`);
}

const names = Object.keys(FIGURES) as FigureName[];
const { json, only, events, trace } = new Command('npm run bench --')
  .option('--json', 'print { figure: { ours, baseline, ratio } }')
  .addOption(new Option('--only <figures...>', 'measure only these').choices(names).default(names, 'all'))
  .option('--events <count>', 'the size of the log, for rebuild and history', eventCount, 1_000_000)
  .option('--trace', 'instead, time each step of a warm and a cold reply, in milliseconds')
  .parse()
  .opts<{ json?: boolean; only: FigureName[]; events: number; trace?: boolean }>();

const runs: [FigureName[], () => Promise<Figures>][] = [
  [['receipt', 'warmReply'], measureAwake],
  [['coldReply', 'idleMemory'], measureAsleep],
  [['fiftyThreads'], measureFiftyThreads],
  [['commands'], measureCommands],
  [['secondJob'], measureSecondJob],
  [['rebuild', 'history'], () => measureHistory(events)],
];

async function measure() {
  const figures: Figures = {};
  for (const [gives, run] of runs) {
    const wanted = gives.filter((name) => only.includes(name));
    if (!wanted.length) continue;
    console.error(`Measuring ${wanted.join(' and ')}`);
    const measured = await run();
    for (const name of wanted) {
      figures[name] = measured[name];
      (json ? console.error : console.log)(linesOf(name, measured[name]!).join('\n'));
    }
  }
  return figures;
}

const result = await (trace ? traceReplies() : measure());
if (json) console.log(JSON.stringify(result, null, 2));
else if (trace) console.table(result);
