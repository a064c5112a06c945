import { fileOf } from './drafts.js';

interface Change {
  code: string;
  /** What its test asserts of the module, `step`. */
  check: string;
}

const CART = '[{ cents: 1200, count: 2 }]';
const TOTAL = "import { total } from './cart.js';\n\n";

const shipping = (hasRates: boolean): Change => ({
  code: `${hasRates ? "import { FLAT, FREE_FROM } from './rates.js';\n" : ''}${TOTAL}${
    hasRates ? '' : 'const FLAT = 490;\nconst FREE_FROM = 5000;\n\n'
  }export const shipping = (cart) => (total(cart) >= FREE_FROM ? 0 : FLAT);`,
  check: `assert.equal(step.shipping(${CART}), 490)`,
});

// Each imports its prerequisites' work, so its test passes only on top of their commits.
const checkout = (hasRates: boolean, button: string): Record<string, Change> => ({
  cart: {
    code: 'export const total = (cart) => cart.reduce((sum, { cents, count }) => sum + cents * count, 0);',
    check: `assert.equal(step.total(${CART}), 2400)`,
  },
  payment: {
    code: `${TOTAL}export const waysToPay = (cart) => (total(cart) >= 10000 ? ['card', 'invoice'] : ['card']);`,
    check: `assert.deepEqual(step.waysToPay(${CART}), ['card'])`,
  },
  rates: {
    code: 'export const FLAT = 490;\nexport const FREE_FROM = 5000;',
    check: 'assert.ok(step.FLAT < step.FREE_FROM)',
  },
  shipping: shipping(hasRates),
  page: {
    code: `import { waysToPay } from './payment.js';
import { shipping } from './shipping.js';
${TOTAL}const BUTTON = ${JSON.stringify(button)};
const dollars = (cents) => '$' + (cents / 100).toFixed(2);

export const page = (cart) => \`<!doctype html><title>Checkout</title><h1>Checkout</h1>
<p>Items: \${dollars(total(cart))}. Shipping: \${dollars(shipping(cart))}. Pay by \${waysToPay(cart).join(' or ')}.</p>
<button>\${BUTTON}</button>\`;`,
    check: `assert.match(step.page(${CART}), /24\\.00.*4\\.90.*card/)`,
  },
});

export interface StepWork {
  id: string;
  task: number;
  /** The ids of the plan's steps, as far as they were read. */
  steps: string[];
  button?: string;
}

const isCheckout = ({ steps }: StepWork): boolean => ['cart', 'payment', 'shipping'].every((id) => steps.includes(id));

function changeOf(work: StepWork): Change {
  const { id, steps, button = 'Pay now' } = work;
  const known = isCheckout(work) && new Map(Object.entries(checkout(steps.includes('rates'), button))).get(id);
  return known || { code: `export const name = '${id}';`, check: `assert.equal(step.name, '${id}')` };
}

export const artifactsOf = (work: StepWork): { path: string; description: string }[] => [
  { path: '/tmp/notes.md', description: 'What this step changed.' },
  { path: '/tmp/tests.log', description: 'The output of the tests.' },
  ...(isCheckout(work) && work.id === 'page'
    ? [{ path: '/tmp/checkout.html', description: 'The page, for a cart of two items.' }]
    : []),
];

/** Commits the step's module and test, and writes its artifacts. A step's id holds nothing that a shell reads. */
export function commandFor(work: StepWork): string {
  const { id, task } = work;
  const { code, check } = changeOf(work);
  const render = `import('./steps/page.js').then(({ page }) => console.log(page(${CART})))`;
  return `set -e
mkdir -p steps test
cat > ${fileOf(id)} <<'END'
// Written for task ${task}.
${code}
END
cat > test/step-${id}.test.js <<'END'
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as step from '../${fileOf(id)}';

test('${id} works', () => {
  ${check};
});
END
node --test test/step-${id}.test.js > /tmp/tests.log || { cat /tmp/tests.log; exit 1; }
git add -A
git diff --cached --quiet || git commit -q -m 'Add ${fileOf(id)}'
{ printf '# The step ${id}\\n\\nIt adds these files:\\n\\n'; git show --format= --name-only | sed 's/^/- /'; } > /tmp/notes.md
${artifactsOf(work).length > 2 ? `node -e "${render}" > /tmp/checkout.html` : ''}`;
}
