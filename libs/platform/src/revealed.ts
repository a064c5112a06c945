const UNSEEN = [
  // Controls, format and direction marks, lone surrogates, and every separator but the plain space.
  String.raw`(?![\t\n ])[\p{C}\p{Z}]`,
  // Letters and marks that draw nothing.
  String.raw`[\p{Default_Ignorable_Code_Point}\u2800]`,
  // Slack may read a mention here.
  String.raw`<(?=@|!(?!--|doctype))`,
  // So that a marker cannot be forged.
  '⟦',
];
const PATTERN = new RegExp(UNSEEN.join('|'), 'giu');

const markerOf = (character: string): string =>
  `⟦U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟧`;

/** Text to be judged by eye. What could hide or reorder any of it becomes a marker, so no two texts come out alike. */
export const revealed = (text: string): string => text.replace(PATTERN, markerOf);
