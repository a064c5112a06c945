import { randomUUID } from 'node:crypto';
import { AnswerProposal, ChangeSettings, CheckStack, ChooseStack, DeclineProposal, MAX_PROPOSAL } from '#contracts';
import { OpenProposal, ProposalText, ProposeSettings, Refusal, SaveSettings, stackOf } from '#contracts';
import type { ConfigKeys } from '#contracts';
import { handler, type Context } from '#eventing';
import { revealed } from '#platform';
import { projectOfMember } from '../project/project.queries.js';
import { config, proposalClosed, settingsChanged } from './config.js';
import { asYaml, merge, stackDigestOf, withKeys } from './merge.js';
import { invalid, parseSettings } from './parse-keys.js';
import { keep, lastReading } from './project-file.js';
import { loadConfig, type Loaded } from './read-config.js';

interface Change {
  projectId: string;
  by: string;
  text: string;
  proposalId?: string;
}

async function loadAsMember(projectId: string, by: string, context: Context): Promise<Loaded> {
  await projectOfMember(projectId, by, context);
  return loadConfig(projectId, context);
}

/** A stack is checked only when it changes, so that one member's private repo does not lock the others out. */
async function check({ projectId, by, text }: Change, { state, settings }: Loaded, context: Context): Promise<void> {
  const { keys } = parseSettings(text);
  if (stackDigestOf(keys) === stackDigestOf(settings.keys)) return;
  const stack = stackOf(merge((await lastReading(state, context)).keys, keys));
  if (stack) await context.send(new CheckStack({ stack, personId: by, projectId }));
  else if (keys.template !== null && (keys.service || Object.keys(keys.services ?? {}).length)) {
    throw invalid('settings', `${keys.service ? 'service' : 'services'} needs a template.`);
  }
}

async function save(change: Change, loaded: Loaded, context: Context): Promise<void> {
  const { projectId, by, text, proposalId } = change;
  await check(change, loaded, context);
  const order = { text: await keep(projectId, text, context), by, basedOn: loaded.state.version, proposalId };
  await context.store.run(config, new ChangeSettings(projectId, order, randomUUID()));
}

const saveSettings = handler(SaveSettings, async ({ data: { basedOn, ...change } }, context) => {
  const loaded = await loadAsMember(change.projectId, change.by, context);
  if (change.text === loaded.settings.text) return {};
  if (basedOn !== loaded.state.version) throw settingsChanged();
  await save(change, loaded, context);
  return {};
});

/** A chosen template brings all three keys, or the file's services would apply to it. */
function keysOf(choice: ChooseStack['data']['choice']): ConfigKeys {
  if (typeof choice !== 'string') {
    return { template: choice.template, service: choice.service ?? null, services: choice.services ?? {} };
  }
  return { template: choice === 'none' ? null : undefined, service: undefined, services: undefined };
}

const chooseStack = handler(ChooseStack, async ({ data: { choice, basedOn, ...change } }, context) => {
  const loaded = await loadAsMember(change.projectId, change.by, context);
  const [{ text, keys }, chosen] = [loaded.settings, keysOf(choice)];
  if (stackDigestOf(chosen) === stackDigestOf(keys)) return {};
  if (basedOn !== stackDigestOf(keys)) throw settingsChanged();
  await save({ ...change, text: withKeys(text, keys, chosen) }, loaded, context);
  return {};
});

const withProposal = ({ settings }: Loaded, yaml: string): string =>
  withKeys(settings.text, settings.keys, parseSettings(yaml).keys);

const proposeSettings = handler(ProposeSettings, async ({ data }, context) => {
  const { projectId, proposalId, turn, reason } = data;
  const loaded = await loadAsMember(projectId, turn.requester, context);
  // Written afresh, so that the card shows what would apply, with no alias or comment to mislead.
  const yaml = asYaml(parseSettings(data.yaml).keys);
  if (!yaml) throw new Refusal('invalid', 'The proposal sets no key.');
  if (revealed(yaml).length > MAX_PROPOSAL) {
    throw new Refusal('too-long', `A proposal may be ${MAX_PROPOSAL} characters long. Have an engineer commit a file.`);
  }
  await check({ projectId, by: turn.requester, text: withProposal(loaded, yaml) }, loaded, context);
  const text = await keep(projectId, JSON.stringify({ yaml, reason }), context);
  await context.store.run(config, new OpenProposal(projectId, { proposalId, turn, text }, proposalId));
  return {};
});

const answerProposal = handler(AnswerProposal, async ({ data: { projectId, proposalId, by, accept } }, context) => {
  const loaded = await loadAsMember(projectId, by, context);
  const { proposal } = loaded.state;
  if (proposal?.proposalId !== proposalId) throw proposalClosed();
  if (accept) {
    const { yaml } = ProposalText.parse(JSON.parse(await context.texts.read(proposal.text)));
    await save({ projectId, by, proposalId, text: withProposal(loaded, yaml) }, loaded, context);
  } else {
    await context.store.run(config, new DeclineProposal(projectId, { proposalId, by }, randomUUID()));
  }
  return {};
});

export const settingsHandlers = [saveSettings, chooseStack, proposeSettings, answerProposal];
