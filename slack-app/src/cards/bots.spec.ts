import { test } from '@jest/globals';
import fc from 'fast-check';
import { BOT_INSTRUCTIONS_CHARS, BOT_NAME_CHARS } from '#contracts';
import { expectValidHome, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { deleteBotModal, editBotModal, newBotModal } from './bot-modals.js';
import { botRowBlocks, keptFilesBlocks } from './bots.js';

const bots = fc.record({
  id: fc.constant('b'.repeat(100)),
  name: hostileText(BOT_NAME_CHARS),
  face: fc.constantFrom(undefined, ':owl:', `https://example.com/${'a'.repeat(235)}`),
  instructions: fc.option(hostileText(BOT_INSTRUCTIONS_CHARS), { nil: undefined }),
  stopped: fc.boolean(),
});
const activities = fc.record({
  state: fc.constantFrom('asleep', 'awake', 'working'),
  failure: fc.option(hostileText(1500), { nil: undefined }),
});

test("a bot's row and its kept files fit App Home", () =>
  forAll(fc.tuple(bots, activities, fc.boolean(), hostileText(200)), ([bot, activity, isDefault, model]) =>
    expectValidHome([
      ...botRowBlocks({ bot, activity, isDefault, pick: { model }, more: [] }),
      ...keptFilesBlocks({ botId: bot.id, name: bot.name }),
    ]),
  ));

test('its forms fit', () =>
  forAll(bots, (bot) => {
    expectValidView(newBotModal('nonce', { botId: bot.id, name: bot.name }));
    expectValidView(editBotModal(bot.id, bot));
    expectValidView(deleteBotModal(bot));
  }));
