import { deleteBotModal, editBotModal, newBotModal } from './bot-modals.js';
import { botRowBlocks, keptFilesBlocks, newBotBlock } from './bots.js';
import type { Sample } from './samples.js';

const bot = { id: 'scout', name: 'Scout', face: ':owl:', stopped: false };
const files = { botId: 'archivist', name: 'Archivist' };
const row = botRowBlocks({ bot, isDefault: false, activity: { state: 'awake' }, pick: {}, more: [] });

export const BOT_SAMPLES: Sample[] = [
  { name: 'bots in App Home', surface: 'home', blocks: [...row, ...keptFilesBlocks(files), newBotBlock()] },
  ...Object.entries({
    'new bot': newBotModal('nonce', files),
    'edit a bot': editBotModal(bot.id, { ...bot, instructions: 'Cite your sources.' }),
    'delete a bot': deleteBotModal(bot),
  }).map(([name, { blocks }]) => ({ name: `form: ${name}`, surface: 'modal', blocks }) as Sample),
];
