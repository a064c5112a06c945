import { expect, test } from '@jest/globals';
import { warningIn } from './warnings.js';

test.each([
  ['{"level":40,"name":"bus","msg":"A request failed","err":{"message":"no disk"}}', 'bus: A request failed: no disk'],
  ['{"level":30,"name":"bus","msg":"All is well"}', undefined],
  ['{"level":50,"msg":"cut of', undefined],
  ['[7] 2026/01/01 10:00:00 [ERR] JetStream out of resources', 'JetStream out of resources'],
  ['[7] 2026/01/01 10:00:00 [INF] Server is ready', undefined],
])('of %s the terminal shows %s', (line, shown) => expect(warningIn(line)).toBe(shown));
