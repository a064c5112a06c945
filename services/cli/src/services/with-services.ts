import type { Type } from '@nestjs/common';
import { startServices, type RunningServices } from '#eventing';
import type { Settings } from '#platform';

/** Joins NATS for the length of some work. The given services project and answer, but run no reactor. */
export async function withServices<T>(
  settings: Settings,
  services: Record<string, Type>,
  work: (running: RunningServices) => Promise<T>,
  { projectionsOnly = false } = {},
): Promise<T> {
  const running = await startServices({ settings, services, passive: true, projectionsOnly });
  return work(running).finally(() => running.close());
}
