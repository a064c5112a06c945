import type { ValidateFunction } from 'ajv';

/** One line for each way in which a value departs from a schema. */
export const problemsOf = (validate: ValidateFunction, value: unknown) =>
  validate(value)
    ? []
    : [
        ...new Set(
          validate.errors!.map(({ instancePath, message, params }) =>
            [instancePath, message, params.additionalProperty].filter(Boolean).join(' '),
          ),
        ),
      ];
