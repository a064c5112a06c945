import { z } from 'zod';
import { Buckets } from '#eventing';
import { OperatorError, type ServiceName, type Settings } from '#platform';
import { withServices } from './with-services.js';

const PARTS = [
  { service: 'slack-app', part: 'slack', title: 'Slack' },
  { service: 'github', part: 'github', title: 'GitHub' },
] as const;

/** A log can outlive a home, so it too remembers which Slack and GitHub its people and waiting work belong to. */
export const requireOwnLog = (settings: Settings, services: ServiceName[], standIns: string[]): Promise<void> =>
  withServices(settings, {}, async ({ get }) => {
    const world = get(Buckets).open('world', z.string());
    for (const { part, title } of PARTS.filter(({ service }) => services.includes(service))) {
      const wanted = standIns.includes(part) ? "the playground's" : 'real';
      await world.swap(part, 0, wanted);
      const found = await world.get(part);
      if (found === wanted) continue;
      throw new OperatorError(
        `the log at NATS_URL holds work from ${found} ${title}, which must not meet ${wanted} ${title}; ` +
          'point NATS_URL and DATABASE_URL at empty servers',
      );
    }
  });
