import { OperatorError, Settings, type Environment } from '#platform';
import { checkoutAround } from '../home/checkout.js';
import { makeHome } from '../home/claim.js';
import { runningOn } from '../home/run-record.js';
import { savedFor, type Saved } from '../home/saved.js';
import { Dialogue } from '../setup/dialogue.js';
import { deviceFlowStep, installationStep, repoAppStep, signInAppStep } from '../setup/github-steps.js';
import { parseOptions, toRemember, type SetupOptions } from '../setup/options.js';
import { slackStep } from '../setup/slack-step.js';
import type { Desk, Step } from '../setup/step.js';
import { webhookInstructions } from '../setup/webhook.js';

const STEPS: Record<string, Step> = {
  slack: slackStep,
  'repo-app': repoAppStep,
  'sign-in-app': signInAppStep,
  'device-flow': deviceFlowStep,
  installation: installationStep,
};

/** Each step saves as it ends, so a run that stops anywhere is carried on by the next. */
export async function setup(flags: object): Promise<void> {
  const saved = savedFor(process.env);
  const checkout = checkoutAround(saved.home);
  if (checkout) {
    throw new OperatorError(
      `ADJUTANT_HOME is inside the git checkout ${checkout}, where its secrets could be committed; choose a folder outside it`,
    );
  }
  const options = parseOptions(flags, saved.notes.flags);
  // Without the flag again, redoing the sign-in app means giving up the OAuth App.
  if (options.redo === 'sign-in-app' && !('oauthClientId' in flags)) delete options.oauthClientId;
  await makeHome(saved.home);
  if (options.githubHost) chooseHost(saved, options.githubHost);
  saved.save(
    { ADJUTANT_PUBLIC_URL: options.publicUrl && new URL(options.publicUrl).origin },
    { flags: toRemember(options) },
  );
  // It stays due until a new repo app takes the URL, or the operator has been told what to set.
  if ('publicUrl' in flags) saved.save({}, { webhookDue: 'yes' });

  const dialogue = new Dialogue();
  try {
    await takeSteps(saved, options, dialogue);
    const left = options.publicUrl && saved.notes.webhookDue ? await webhookInstructions(saved, options.publicUrl) : [];
    dialogue.say('', ...left, `${left.length ? 'The rest' : 'Adjutant'} is set up. The settings are in ${saved.path}.`);
    dialogue.say(...whatNext(saved, options));
    saved.save({}, { webhookDue: undefined });
  } finally {
    dialogue.close();
  }
}

function chooseHost(saved: Saved, host: string): void {
  const wanted = new Settings({ ADJUTANT_GITHUB_URL: host }).addresses.github;
  const { addresses, github } = new Settings(saved.under(process.env));
  if (wanted === addresses.github) return;
  if (github || process.env.ADJUTANT_GITHUB_URL?.trim()) {
    throw new OperatorError(`this home is set for ${addresses.github}; give ${wanted} an ADJUTANT_HOME of its own`);
  }
  saved.save({ ADJUTANT_GITHUB_URL: wanted });
}

async function takeSteps(saved: Saved, options: SetupOptions, dialogue: Dialogue): Promise<void> {
  const steps = Object.entries(STEPS);
  const save = (variables: Environment, notes?: Environment): void => saved.save(variables, notes);
  for (const [index, [name, step]] of steps.entries()) {
    const desk: Desk = {
      settings: new Settings(saved.under(process.env)),
      notes: saved.notes,
      options,
      dialogue,
      save,
    };
    const heading = `${index + 1}/${steps.length} ${step.title}`;
    if (step.isDone(desk) && options.redo !== name) {
      dialogue.say(`${heading}: already set`);
      continue;
    }
    const overriding = step.saves.find((variable) => process.env[variable]?.trim());
    if (overriding)
      throw new OperatorError(`${overriding} is in the environment, which wins over what is saved; unset it`);
    dialogue.say(heading);
    dialogue.say(`  Done: ${await step.run(desk)}.`);
  }
}

const whatNext = ({ home }: Saved, { orgBilledCopilot }: SetupOptions): string[] => [
  ...(orgBilledCopilot
    ? [
        "An owner must also allow Copilot requests from GitHub App installations, in the organisation's Copilot policies.",
      ]
    : []),
  runningOn(home)
    ? 'It is running with its earlier settings: stop it, and start it again.'
    : 'Start it with `adjutant start` (`npm start` in a clone), then send the app a message in Slack.',
  'Once you have signed in there, send it `project add owner/repo` to add your first project.',
];
