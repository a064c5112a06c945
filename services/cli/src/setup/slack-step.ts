import { slackManifest } from '#platform';
import { inOneLine, type Finding } from '../checks/finding.js';
import { checkAppToken, checkBotToken } from '../checks/slack.js';
import type { Dialogue } from './dialogue.js';
import { slackTokensIn, type SlackTokens } from './pasted.js';
import { inputEnded, type Step } from './step.js';

export const slackAppLink = (): string =>
  `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(slackManifest()))}`;

async function askForMissing(dialogue: Dialogue, known: SlackTokens): Promise<Required<SlackTokens>> {
  let { bot, app } = known;
  while (!bot || !app) {
    const wanted = app ? 'bot token (xoxb-…)' : 'app-level token (xapp-…)';
    const line = await dialogue.ask(`  Paste the ${wanted}, which will not show:`);
    if (line === undefined) throw inputEnded(`Slack's ${wanted} was given`);
    const found = slackTokensIn(line);
    if (line.trim() && !found.bot && !found.app) dialogue.say('  That holds no token that starts with xapp- or xoxb-.');
    if (found.app) dialogue.say('  Got the app-level token.');
    if (found.bot) dialogue.say('  Got the bot token.');
    [bot, app] = [found.bot ?? bot, found.app ?? app];
  }
  return { bot, app };
}

const hasFailed = ({ status }: Finding): boolean => status === 'failed';

export const slackStep: Step = {
  title: 'The Slack app',
  saves: ['ADJUTANT_SLACK_BOT_TOKEN', 'ADJUTANT_SLACK_APP_TOKEN'],
  isDone: ({ settings }) => Boolean(settings.slack),
  async run({ dialogue, settings, save }) {
    const { slackApi } = settings.addresses;
    dialogue.say(
      '  Open this link, pick your workspace and press Create:',
      '',
      slackAppLink(),
      '',
      '  Under Basic Information, App-Level Tokens, generate a token with the scope connections:write.',
      '  Under Install App, install it, which gives the Bot User OAuth Token.',
    );
    for (let kept: SlackTokens = {}; ;) {
      const { bot, app } = await askForMissing(dialogue, kept);
      const [ofBot, ofApp] = await Promise.all([checkBotToken(bot, slackApi), checkAppToken(app, slackApi)]);
      const failures = [...ofBot, ofApp].filter(hasFailed);
      if (!failures.length) {
        save({ ADJUTANT_SLACK_BOT_TOKEN: bot, ADJUTANT_SLACK_APP_TOKEN: app, ADJUTANT_SLACK_API_URL: slackApi });
        return ofBot[0].detail;
      }
      dialogue.say(...failures.map((failure) => `  ${inOneLine(failure)}`));
      kept = { bot: ofBot.some(hasFailed) ? undefined : bot, app: hasFailed(ofApp) ? undefined : app };
    }
  },
};
