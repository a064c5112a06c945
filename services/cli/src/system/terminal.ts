/** One line with no escape codes, since titles, reasons and warnings may hold an agent's words. */
export const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

/** For progress and trouble. It goes to stderr, so that stdout holds only a command's answer. */
export const tell = (line: string): void => void process.stderr.write(`${printable(line)}\n`);
