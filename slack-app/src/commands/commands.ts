import { helpCard } from '../cards/help.js';
import { connectorsCommand } from '../connectors/connector-list.js';
import { health } from '../health/health-command.js';
import { why } from '../history/why-command.js';
import { search } from '../memory/search-command.js';
import { plansCommand } from '../plan-home/plans-command.js';
import { projectCommand } from '../projects/project-command.js';
import { routines } from '../routines/routines-command.js';
import { screen } from '../screenshots/screen-command.js';
import { subscriptionsCommand } from '../subscriptions/subscriptions-command.js';
import { tasksCommand } from '../tasks/tasks-command.js';
import { pause, resume } from '../writing/turn-switch.js';
import { model } from './model.js';
import { status } from './status.js';
import { stop } from './stop.js';
import type { TypedCommand } from './typed-command.js';

const help: TypedCommand = { word: 'help', help: 'Shows this list.', run: () => Promise.resolve(helpCard(COMMANDS)) };

/** In the order that `help` lists them. */
export const COMMANDS: TypedCommand[] = [
  stop,
  status,
  screen,
  model,
  search,
  routines,
  health,
  tasksCommand,
  plansCommand,
  why,
  projectCommand,
  connectorsCommand,
  subscriptionsCommand,
  pause,
  resume,
  help,
];
