const ZERO_WIDTH_SPACE = '\u200B';
// GitHub decodes entities before it looks for mentions. An @ inside an email address is none.
const AT_SIGN = /(?<![a-z\d])@(?=[^\s\u200B])|&(?:commat|#0*64|#x0*40)(?:;|(?![\d;]))/gi;

/** The same text to the eye, but it notifies no person or team. */
export const silenceMentions = (text: string): string => text.replace(AT_SIGN, `$&${ZERO_WIDTH_SPACE}`);
