import { OperatorError, SERVICES, type ServiceName, type Settings } from '#platform';

export const REAL_GITHUB_FLAG = '--playground-with-real-github';

export interface StartOptions {
  only?: string;
  playground?: boolean;
  playgroundWithRealGithub?: boolean;
}

export interface Plan {
  services: ServiceName[];
  /** What the playground stands in for. With none, it does not start. */
  standIns: ('slack' | 'github' | 'model')[];
}

export const planStart = (settings: Settings, options: StartOptions): Plan => ({
  services: chooseServices(options),
  standIns: chooseStandIns(settings, options),
});

function chooseServices({ only = SERVICES.join() }: StartOptions): ServiceName[] {
  const wanted = only.split(',').map((name) => name.trim());
  const unknown = wanted.find((name) => !SERVICES.some((service) => service === name));
  if (unknown !== undefined)
    throw new OperatorError(`--only names "${unknown}", but the services are ${SERVICES.join(', ')}`);
  // So a split that names every other service is still whole.
  if (wanted.includes('gateway')) wanted.push('connectors');
  return SERVICES.filter((service) => wanted.includes(service));
}

/** Anyone who reaches the playground can act as any of its people, hence the two limits. */
function chooseStandIns(
  settings: Settings,
  { playground = true, playgroundWithRealGithub }: StartOptions,
): Plan['standIns'] {
  if (settings.slack && settings.github) return [];
  if (!playground) {
    const missing = settings.slack ? 'GitHub is' : settings.github ? 'Slack is' : 'Slack and GitHub are';
    throw new OperatorError(`${missing} not set up, and --no-playground allows no stand-in; run \`adjutant setup\``);
  }
  if (settings.github && !playgroundWithRealGithub) {
    throw new OperatorError(
      'GitHub is real and Slack is not, so anyone who reaches the playground could push to your repos; ' +
        `run \`adjutant setup\`, set ADJUTANT_SLACK_BOT_TOKEN and ADJUTANT_SLACK_APP_TOKEN, or pass ${REAL_GITHUB_FLAG}`,
    );
  }
  return (['slack', 'github', 'model'] as const).filter((part) => !settings[part]);
}
