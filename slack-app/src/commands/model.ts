import { FindOffer, FindPick, modelUserOf, PickModel, Refusal, type ModelPick, type Offer } from '#contracts';
import { modelAnswer, modelChanged } from '../cards/model-answer.js';
import { voiceOf } from '../replies/speaker.js';
import { agentFor } from './agent-for.js';
import type { TypedCommand } from './typed-command.js';

function pickIn(argument: string, { models }: Offer): ModelPick {
  const [typed, effort] = argument.toLowerCase().replace(/[`*]/g, '').split(/\s+/);
  if (typed === 'default' && !effort) return {};
  const offered = models.find(({ id, name }) => [id, name].some((one) => one.toLowerCase() === typed));
  if (offered) return { model: offered.id, effort };
  throw new Refusal('not-offered', `There is no model called ${typed} here. Send \`model\` to see the choices.`);
}

export const model: TypedCommand = {
  word: 'model',
  // Only a real effort may follow the name, so that "model the data" is an ordinary message.
  argument: { usage: '[NAME [EFFORT]]', pattern: /^\S{1,140}(\s+`?(none|minimal|low|medium|high|xhigh|max))?$/i },
  help: 'Shows the model that answers here and the choices, or changes it.',
  async run(invocation, context) {
    const { argument, message } = invocation;
    const { send } = context;
    const agent = await agentFor(invocation, context);
    const [user, by] = [modelUserOf(agent), message.author];
    const offer = await send(new FindOffer({ user, by }));
    const { speaker } = await voiceOf(agent, context);
    if (!argument) return modelAnswer(speaker, offer, await send(new FindPick(user)));
    const pick = pickIn(argument, offer);
    await send(new PickModel({ user, by, pick }));
    return modelChanged(speaker, offer, pick);
  },
};
