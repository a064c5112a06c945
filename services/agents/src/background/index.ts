import type { Provider } from '@nestjs/common';
import { EndBackgroundCommand, RecordBackgroundStart } from '#contracts';
import { handlersFor } from '#eventing';
import { background } from './background.js';
import { listBackgroundCommands } from './background.queries.js';
import { followBackgroundCommands } from './background.reactors.js';

export const backgroundProviders: Provider[] = [
  ...handlersFor(background, [RecordBackgroundStart, EndBackgroundCommand]),
  listBackgroundCommands,
  followBackgroundCommands,
];
