import type { BillingEvent, ModelEvent, ModelPick, ModelUser, PayerEvent, PayerKind, TurnTerms } from '#contracts';
import { idFrom, type RecordBilling, type RecordPick, type RecordTerms } from '#contracts';
import type { Decider } from '#eventing';

export const turnTerms: Decider<TurnTerms, RecordTerms, PayerEvent> = {
  name: 'payer',
  decide: (state, { data }) => (state ? [] : [{ type: 'payer.chosen', data }]),
  evolve: (_, { data }) => data,
};

export const billing: Decider<PayerKind, RecordBilling, BillingEvent> = {
  name: 'billing',
  decide: (state, { data }) => (state === data.kind ? [] : [{ type: 'billing.chosen', data }]),
  evolve: (_, { data }) => data.kind,
};

export const pickId = ({ kind, id }: ModelUser): string => idFrom('model', kind, id);

export const modelPick: Decider<ModelPick, RecordPick, ModelEvent> = {
  name: 'model',
  decide: (state, { data }) =>
    state?.model === data.model && state?.effort === data.effort ? [] : [{ type: 'model.picked', data }],
  evolve: (_, { data: { model, effort } }) => ({ model, effort }),
};
