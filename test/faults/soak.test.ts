import { expect, test } from '@jest/globals';
import { soak } from './soak/soak.js';

// Longer than all of the soak's own waits, so that a hang is reported as what was left undone.
const DEADLINE_MS = 1_500_000;

// `npm run soak -- --rounds 1 --seed 12` is the same run. How many tasks a fault cuts short is luck, so that is not asserted.
test(
  'turns and tasks keep every promise through one round of every fault, and all works afterwards',
  async () => {
    const { violations, rounds, rows } = await soak({ seed: '12', rounds: 1 });
    expect({ violations, rounds }).toEqual({ violations: [], rounds: 1 });
    expect(rows).toBeGreaterThan(0);
  },
  DEADLINE_MS,
);
