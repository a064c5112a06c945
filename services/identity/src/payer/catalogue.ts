import { z } from 'zod';
import { AUTO, OfferedModel } from '#contracts';

const Listed = z.object({
  id: OfferedModel.shape.id,
  name: z.string().optional(),
  model_picker_enabled: z.boolean().default(true),
  policy: z.object({ state: z.string() }).nullish(),
  capabilities: z.object({
    type: z.string().default('chat'),
    supports: z
      .object({
        tool_calls: z.boolean().optional(),
        vision: z.boolean().optional().catch(undefined),
        reasoning_effort: OfferedModel.shape.efforts.catch([]),
      })
      .optional(),
  }),
});

/** Copilot's `/models`. One entry of a form not known here must not hide the others. */
export const Catalogue = z.object({ data: z.array(Listed.optional().catch(undefined)) });

export const FREE_PLAN = 'free';

/** A free plan lists every model, and runs only Auto. */
export function offeredIn({ data }: z.infer<typeof Catalogue>, plan: string): OfferedModel[] {
  if (plan === FREE_PLAN) return [];
  return data.flatMap((listed) => {
    if (!listed?.model_picker_enabled || listed.id === AUTO) return [];
    const { id, name, policy, capabilities } = listed;
    const locked = policy && policy.state !== 'enabled';
    if (locked || capabilities.type !== 'chat' || capabilities.supports?.tool_calls === false) return [];
    const blind = capabilities.supports?.vision === false || undefined;
    return [{ id, name: name || id, efforts: capabilities.supports?.reasoning_effort ?? [], blind }];
  });
}
