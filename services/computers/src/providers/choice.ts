import { OperatorError, type Settings } from '#platform';
import { readinessOf } from './docker/engine.js';

export type ProviderName = 'sandbox' | 'docker';

export function forcedProvider({ computers }: Pick<Settings, 'computers'>): ProviderName | undefined {
  if (computers !== 'kubernetes') return computers;
  throw new OperatorError(`ADJUTANT_COMPUTERS is ${computers}, but this version has only sandbox and docker`);
}

/** The provider that a new computer would get now. A forced choice asks no engine. */
export async function providerForNew(settings: Pick<Settings, 'computers' | 'docker'>): Promise<ProviderName> {
  return forcedProvider(settings) ?? ((await readinessOf(settings.docker)).has === 'image' ? 'docker' : 'sandbox');
}
