import { z } from 'zod';

/** With these limits, any set of questions fits in one Slack message and one modal. */
const MAX = { questions: 10, options: 100, optionsInAll: 200, characters: 6000 };

export const AskedQuestion = z
  .strictObject({
    question: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .describe('Plain text that can be answered without reading the thread.'),
    type: z
      .enum(['one', 'many', 'yes_no', 'number', 'text'])
      .optional()
      .describe('`one` and `many` pick from `options`. Left out, it is `one` with options and `text` without.'),
    options: z
      .array(z.string().trim().min(1).max(200))
      .max(MAX.options)
      .default([])
      .describe('Short labels. Do not add "Other": the person can always write their own answer.'),
  })
  .transform(({ type, ...asked }) => ({ ...asked, type: type ?? (asked.options.length ? 'one' : 'text') }))
  .refine(({ type, options }) => (['one', 'many'].includes(type) ? options.length >= 2 : !options.length), {
    path: ['options'],
    message: '`one` and `many` need at least two options, and the other types take none',
  })
  .refine(({ options }) => new Set(options).size === options.length, { path: ['options'], message: 'must all differ' });
export type AskedQuestion = z.infer<typeof AskedQuestion>;

export const AskedQuestions = z
  .array(AskedQuestion)
  .min(1)
  .max(MAX.questions)
  .refine(
    (all) => all.flatMap(({ options }) => options).length <= MAX.optionsInAll,
    `may have ${MAX.optionsInAll} options in all`,
  )
  .refine(
    (all) => all.flatMap(({ question, options }) => [question, options].flat()).join('').length <= MAX.characters,
    `may be ${MAX.characters} characters long in all, options included`,
  );

export const GivenAnswer = z.object({
  question: z.string(),
  /** Null when it was left empty. */
  answer: z.union([z.string(), z.array(z.string()), z.number(), z.boolean(), z.null()]),
  /** The answer is the person's own, in place of an option or a number. */
  ownWords: z.literal(true).optional(),
  /** What they typed, where the number was read from something other than plain digits. */
  typed: z.string().optional(),
  /** Their own addition to the options they picked. */
  other: z.string().optional(),
  comment: z.string().optional(),
});
export type GivenAnswer = z.infer<typeof GivenAnswer>;

/** What the agent reads. `message` is a reply in the thread that does not divide among the questions. */
export const GivenAnswers = z.union([z.object({ answers: z.array(GivenAnswer) }), z.object({ message: z.string() })]);
export type GivenAnswers = z.infer<typeof GivenAnswers>;
