import type { Settings } from '#platform';
import { readinessOf } from './docker/engine.js';

export type ProviderName = NonNullable<Settings['computers']>;

/** The provider that a new computer would get now. A forced choice asks no engine. */
export async function providerForNew(settings: Pick<Settings, 'computers' | 'docker'>): Promise<ProviderName> {
  return settings.computers ?? ((await readinessOf(settings.docker)).has === 'image' ? 'docker' : 'sandbox');
}
