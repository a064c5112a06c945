import { modelName, payerName } from '#contracts';
import type { ModelPick, Offer, PayerKind, TurnTerms } from '#contracts';

/** What each owner chose, or nothing where they have not. */
export type Work =
  | { kind: 'project'; chosen: PayerKind | undefined }
  | { kind: 'bot'; chosenInOwnersWorkspaces: (PayerKind | undefined)[] };

/** Who pays for a turn. Nothing else decides it. */
export function choosePayer(work: Work, { hasProvider }: { hasProvider: boolean }): PayerKind {
  if (work.kind === 'project') {
    const { chosen = 'provider' } = work;
    return chosen === 'provider' && !hasProvider ? 'seat' : chosen;
  }
  const chosen = work.chosenInOwnersWorkspaces;
  const allChoseCopilot = chosen.length > 0 && chosen.every((kind) => kind === 'seat' || kind === 'organisation');
  return hasProvider && !allChoseCopilot ? 'provider' : 'seat';
}

/** What was picked, as far as the payer offers it. */
export function termsOf({ model, effort }: ModelPick, { payer, fallback, models }: Offer): TurnTerms {
  if (!model) return { payer, model: fallback };
  const offered = models.find(({ id }) => id === model);
  if (!offered) {
    const note = `${model} is not offered by ${payerName(payer)}, so this runs on ${modelName(fallback)}.`;
    return { payer, model: fallback, note };
  }
  if (!effort || offered.efforts.includes(effort)) return { payer, model, effort };
  const note = `${model} at ${effort} effort is not offered by ${payerName(payer)}, so this runs at its default effort.`;
  return { payer, model, note };
}
