import { CheckStack, DescribeStack, ListTemplates, Refusal, ResolveRef } from '#contracts';
import { handler } from '#eventing';
import { Settings } from '#platform';
import { providerForNew } from '../providers/choice.js';
import { Catalogue } from './catalogue.js';
import { describe } from './describe.js';
import { planOf } from './plan.js';
import { viewOf } from './template.js';

export const NEEDS_DOCKER =
  "A template needs Docker, and this Adjutant's computers are not Docker's. Ask its operator, or turn the template off.";

export const templates = [
  Catalogue,

  handler(ListTemplates, async (_query, { get }) => ({
    templates: get(Catalogue).templates.map(viewOf),
    warning: (await providerForNew(get(Settings))) === 'docker' ? undefined : NEEDS_DOCKER,
  })),

  handler(CheckStack, async ({ data: { stack, ...asker } }, { get, send }) => {
    for (const { name, source } of planOf(get(Catalogue).templates, stack).members) {
      if (!source) continue;
      await send(new ResolveRef({ source, ...asker })).catch((error: unknown) => {
        throw error instanceof Refusal ? new Refusal(error.code, `services.${name}: ${error.message}`) : error;
      });
    }
    return {};
  }),

  handler(DescribeStack, async ({ data }, { get }) => describe(planOf(get(Catalogue).templates, data))),
];
