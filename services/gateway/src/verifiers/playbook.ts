import type { ProjectConfig } from '#contracts';
import { VERDICT_SCREENSHOTS } from '#worker-protocol';

const NO_SECRETS =
  'Nothing can hide a secret in a picture, so keep secrets, pages of environment variables and developer tools that ' +
  'show tokens out of your screenshots.';

function inBrowser(devUrl: string, { verify, commands: { dev } }: ProjectConfig): string {
  return [
    verify ? 'Where the verify skill does not say how, check the app like this:' : 'Check the app like this:',
    `1. ${dev ? 'Start the dev command in the background' : 'Start the app, if it is not running'}, and wait until ${devUrl} answers.`,
    `2. Open it in Chromium with \`desktop browser ${devUrl}\`, and use the change as a person would.`,
    '3. Save a screenshot of each check with `desktop screenshot /tmp/NAME.png`, and look at it.',
    `4. Give report_verdict up to ${VERDICT_SCREENSHOTS.count} of them. A pass with no screenshot is recorded as blocked.`,
    'If you can have no screen, report blocked and say why.',
  ].join('\n');
}

/** How a verifier of this project goes about its check. */
export function playbookOf(config: ProjectConfig): string {
  const { devUrl } = config.commands;
  const how = devUrl
    ? inBrowser(devUrl, config)
    : 'The project has no devUrl, so check by the tests and the code. With no screenshot, your verdict shows as tests only.';
  return `${how}\n${NO_SECRETS}`;
}
