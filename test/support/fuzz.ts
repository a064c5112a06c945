import fc from 'fast-check';

/** A fixed seed, so that a run never fails by chance. FAST_CHECK_SEED and FUZZ_RUNS make a longer search. */
export const fuzz = <T>(values: fc.Arbitrary<T>, check: (value: T) => void) =>
  fc.assert(
    fc.property(values, (value) => void check(value)),
    {
      seed: Number(process.env.FAST_CHECK_SEED ?? 1),
      numRuns: Number(process.env.FUZZ_RUNS ?? 300),
      includeErrorInReport: true,
    },
  );

const STRAYS = [' ', '\n', '\n\n', '\r', '\r\n', '\t', '\0', '\u200B', '\u2028', '\uD83D', '😀', 'é', 'word', '1'];

/** A grammar's own pieces in any order, among stray characters. Random text alone would seldom reach its branches. */
export const soupOf = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces) },
        { weight: 3, arbitrary: fc.constantFrom(...STRAYS) },
        { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
      ),
      { maxLength: 24, size: 'max' },
    )
    .map((parts) => parts.join(''));
