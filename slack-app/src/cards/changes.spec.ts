import { expect, test } from '@jest/globals';
import { CALL_BUDGET } from '#contracts';
import { changeLines } from './changes.js';
import { LIMITS } from './limits.js';

test("a server's name for a tool stays text", () => {
  const [, line] = changeLines([{ connector: 'notes', tool: '`\n<!here> *done*', outcome: 'failed', approvalId: 'a' }]);
  expect(line).toBe("• `' &lt;!here&gt; *done*` in `notes`: :warning: failed");
});

test('the most that a turn can change fits under an answer', () => {
  const change = { connector: 'n'.repeat(200), tool: '&'.repeat(200), outcome: 'unknown' } as const;
  expect(changeLines(Array(CALL_BUDGET.changes).fill(change)).join('\n').length).toBeLessThan(LIMITS.section - 600);
});
