import { ClearConfig, LeaveNews, type ProposalOutcome } from '#contracts';
import { handlersFor, reactor } from '#eventing';
import { config } from './config.js';
import { keep } from './project-file.js';
import { readConfig } from './read-config.js';
import { settingsHandlers } from './settings.handlers.js';
import { fileWatchProviders } from './watch-files.js';

const NEWS: Partial<Record<ProposalOutcome, string>> = {
  accepted: 'A member accepted the settings that you proposed. They apply to jobs dispatched from now on.',
  declined: 'A member declined the settings that you proposed. Do not propose them again unless you are asked to.',
};

export const configProviders = [
  ...handlersFor(config, [ClearConfig]),
  readConfig,
  ...settingsHandlers,
  ...fileWatchProviders,
  reactor('clear-config-of-deleted-projects', { 'project.deleted': ({ streamId }) => [new ClearConfig(streamId, {})] }),
  reactor('tell-coordinator-of-proposals', {
    'config.proposal-closed': async ({ streamId, data: { outcome, turn } }, context) => {
      const news = NEWS[outcome];
      return news ? [new LeaveNews(turn.conversationId, { text: await keep(streamId, news, context) })] : [];
    },
  }),
];
