/** Parsing copes with any depth, but checking and writing a value use the stack. */
export const MAX_NESTING = 100;
export const TOO_DEEP = `It is nested more than ${MAX_NESTING} levels deep.`;

export function isTooDeep(value: unknown, levels = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false;
  return !levels || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
