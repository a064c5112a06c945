import { OperatorError, type Settings } from '#platform';
import type { ComputerProvider } from './provider.js';
import { SandboxProvider } from './sandbox/sandbox-provider.js';

export function chooseProvider(settings: Settings): ComputerProvider {
  if (settings.computers === 'sandbox') return new SandboxProvider(settings);
  throw new OperatorError(`ADJUTANT_COMPUTERS is ${settings.computers}, but this version has only sandbox`);
}

/** Needs no NATS. The next start finds the computers stopped, and records that. */
export async function stopAllComputers(settings: Settings): Promise<void> {
  const provider = new SandboxProvider(settings);
  const stops = await Promise.allSettled((await provider.running()).map((id) => provider.stop(id)));
  const failed = stops.find((stop) => stop.status === 'rejected');
  if (failed) throw failed.reason;
}
