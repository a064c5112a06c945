import { isIPv6 } from 'node:net';
import type { Settings } from '#platform';
import { LOOPBACK } from './system/ports.js';

/** Where this machine reaches the web service. */
export function webUrl({ host, port }: Settings): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

export const playgroundUrl = ({ playgroundPort }: Settings): string => `http://${LOOPBACK}:${playgroundPort}`;
