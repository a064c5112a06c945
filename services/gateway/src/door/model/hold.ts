import { z } from 'zod';
import { AUTO, type TurnTerms } from '#contracts';

const Nested = z.record(z.string(), z.unknown()).nullish();

/** A request in any of the three formats: Chat Completions, Responses and Anthropic's Messages. */
export const ModelRequest = z.looseObject({
  model: z.string().optional(),
  stream: z.boolean().nullish(),
  reasoning: Nested,
  output_config: Nested,
});
export type ModelRequest = z.infer<typeof ModelRequest>;

export const COMPLETION_PATHS = ['/chat/completions', '/responses', '/v1/messages'] as const;
export type CompletionPath = (typeof COMPLETION_PATHS)[number];

/** A provider may have a model of that name, which is a model like any other. */
export const isOnAuto = ({ payer, model }: TurnTerms): boolean => payer.kind !== 'provider' && model === AUTO;

function withEffort(nested: z.infer<typeof Nested>, effort?: string): Record<string, unknown> | undefined {
  const fields = { ...nested, effort };
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

/** The request on the turn's model and effort, whatever it asked for. */
export function heldTo(terms: TurnTerms, path: CompletionPath, asked: ModelRequest): ModelRequest {
  const { model, effort } = terms;
  return {
    ...asked,
    model: isOnAuto(terms) ? asked.model : model,
    reasoning_effort: path === '/chat/completions' ? effort : undefined,
    reasoning: withEffort(asked.reasoning, path === '/responses' ? effort : undefined),
    output_config: withEffort(asked.output_config, path === '/v1/messages' ? effort : undefined),
    ...(path === '/chat/completions' && asked.stream && { stream_options: { include_usage: true } }),
  };
}

const Named = z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)]);
const Routing = z.object({
  selected_model: Named.optional().catch(undefined),
  chosen_model: Named.optional().catch(undefined),
  available_models: z.array(Named).catch([]),
});

/** The models that an answer of Auto's router lets a turn use. */
export function modelsRoutedIn(answer: unknown): string[] {
  const { selected_model, chosen_model, available_models = [] } = Routing.safeParse(answer).data ?? {};
  return [selected_model, chosen_model, ...available_models].filter((model) => model !== undefined);
}
