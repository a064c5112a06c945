import { expect, test } from '@jest/globals';
import { readCatalogue } from './catalogue.js';
import { describe } from './describe.js';
import { planOf } from './plan.js';

const catalogue = readCatalogue({});
const plan = (choice) => planOf(catalogue, { template: 'java-react-enterprise', ...choice });
const stagesOf = (choice) => plan(choice).stages.map(({ name }) => name);

test("the project's own service is left out, with the one-off steps that need it", () => {
  expect(stagesOf({})).toEqual(['Database', 'API', 'Gateway', 'Seed', 'UI']);
  expect(stagesOf({ service: 'ui' })).toEqual(['Database', 'API', 'Gateway', 'Seed']);
  expect(stagesOf({ service: 'api' })).toEqual(['Database', 'Gateway', 'UI']);
});

test('the agent is told where everything is, and what is left to it', () => {
  const told = describe(plan({ service: 'api', services: { ui: { repo: 'acme/ui', ref: 'v2' } } }));
  expect(told).toContain('- ui (built from acme/ui@v2) at http://localhost:3000');
  expect(told).toContain('Run it yourself from the clone at http://localhost:8081');
  expect(told).toContain('DATABASE_URL=jdbc:postgresql://localhost:5432/app');
  expect(told).toContain('The step seed has not run');
  expect(describe(plan({ services: { ui: 'stand-in' } }))).toContain('- ui (a stand-in)');
});

test.each([
  [
    { template: 'rails' },
    'template: there is no template rails. The catalogue has java-react-enterprise, node-postgres.',
  ],
  [
    { service: 'postgres' },
    'service: java-react-enterprise has no service postgres that a repo can be. It has api, ui.',
  ],
  [{ services: { web: 'stand-in' } }, 'services.web: '],
  [{ service: 'ui', services: { ui: 'stand-in' } }, "services.ui: it is this project's own service"],
])('%j is refused', (choice, reason) => expect(() => plan(choice)).toThrow(reason));
