import type { z } from 'zod';
import type { PlanDraft, StepDraft } from '#contracts';

type Draft = z.input<typeof PlanDraft>;
type Step = z.input<typeof StepDraft>;

export const fileOf = (id: string): string => `steps/${id}.js`;

export const work = (id: string, title: string, goal: string, rest: Partial<Step> = {}): Step => ({
  id,
  title,
  goal,
  acceptance: [`${fileOf(id)} has a test of its own.`, 'All tests pass.'],
  ...rest,
});

const CHECKOUT: Draft = {
  title: 'A checkout page',
  goal: 'A customer can see what their cart costs with shipping, and how to pay for it.',
  steps: [
    work('cart', 'Add up the cart', 'Work out what the items in a cart cost, in cents.', { produces: ['cart total'] }),
    work('payment', 'Offer ways to pay', 'List the ways to pay for a cart. Large ones can be invoiced.', {
      depends_on: ['cart'],
      needs: ['cart total'],
      produces: ['ways to pay'],
    }),
    work('shipping', 'Price the shipping', 'Work out what shipping a cart costs. Large ones ship free.', {
      depends_on: ['cart'],
      needs: ['cart total'],
      produces: ['shipping cost'],
    }),
    {
      id: 'wording',
      kind: 'checkpoint',
      title: 'Choose the wording',
      goal: 'Look at the prices and the ways to pay, and choose what the button says.',
      depends_on: ['payment', 'shipping'],
      produces: ['button label'],
      fields: [{ name: 'button', label: 'What the button says', choices: ['Pay now', 'Place order'] }],
    },
    work('page', 'Build the page', 'Show the total, the shipping and the ways to pay above one button.', {
      depends_on: ['wording'],
      needs: ['ways to pay', 'shipping cost', 'button label'],
    }),
  ],
};

export const RATES = work('rates', 'Add shipping rates', 'Keep the flat rate, and the total from which it is waived.', {
  depends_on: ['cart'],
  produces: ['shipping rates'],
});

const LANGUAGES = 'Czech Danish Dutch Finnish French German Greek Italian Polish Spanish Swedish Turkish'.split(' ');

const TRANSLATIONS: Draft = {
  title: 'The shop in twelve languages',
  steps: [
    work('strings', 'Gather the strings', "Move the shop's words into one table."),
    ...LANGUAGES.map((language) =>
      work(language.toLowerCase(), `Translate into ${language}`, `Translate the table into ${language}.`, {
        depends_on: ['strings'],
      }),
    ),
    work('switcher', 'Add a language switcher', 'Let a customer pick any of the languages.', {
      depends_on: LANGUAGES.map((language) => language.toLowerCase()),
    }),
  ],
};

const SHELVES = 'books games garden kitchen music office pets sports toys'.split(' ');
const WAVES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const STAGES = ['Copy', 'Check'];

/** Ten waves of twenty steps. Each fans out over the shelves, and ends with a checkpoint. */
const MIGRATION: Draft = {
  title: 'Move the catalogue, in 200 steps',
  steps: WAVES.flatMap((wave): Step[] => [
    work(`prepare-${wave}`, `Prepare wave ${wave}`, `Make room for wave ${wave} of the products.`, {
      depends_on: wave > 1 ? [`sign-off-${wave - 1}`] : [],
    }),
    ...SHELVES.flatMap((shelf) =>
      STAGES.map((stage, index) =>
        work(`${stage.toLowerCase()}-${shelf}-${wave}`, `${stage} ${shelf}, wave ${wave}`, `${stage} the ${shelf}.`, {
          depends_on: [index ? `copy-${shelf}-${wave}` : `prepare-${wave}`],
        }),
      ),
    ),
    {
      id: `sign-off-${wave}`,
      kind: 'checkpoint',
      title: `Sign off wave ${wave}`,
      goal: 'Say whether the products of this wave look right.',
      depends_on: SHELVES.map((shelf) => `check-${shelf}-${wave}`),
    },
  ]),
};

export const DRAFTS = [
  { example: 'Plan a checkout page', asked: /plan\s+a\s+checkout\s+page/i, draft: CHECKOUT },
  { example: 'Plan twelve translations', asked: /plan\s+(twelve|12)\s+translations/i, draft: TRANSLATIONS },
  { example: 'Plan a 200-step migration', asked: /plan\s+a\s+200.step\s+migration/i, draft: MIGRATION },
];
