const ZERO_WIDTH_SPACE = '\u200B';
// GitHub decodes entities before it looks for mentions, in HTML even with no semicolon.
// An @ inside an email address is none.
const AT_SIGN = /(?:(?<![a-z\d])|(?<=&#?[a-z\d]{1,32}))@(?=[^\s\u200B])|&(?:commat|#0*64|#x0*40)(?:;|(?![\d;]))/gi;

/** The same text to the eye, but it notifies no person or team. */
export const silenceMentions = (text: string): string => text.replace(AT_SIGN, `$&${ZERO_WIDTH_SPACE}`);
