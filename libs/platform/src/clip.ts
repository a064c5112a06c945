/** At most `max` UTF-16 units, ending in an ellipsis when cut, and never cut inside a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
