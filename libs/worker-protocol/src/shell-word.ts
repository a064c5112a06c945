/** Any text as one word of a POSIX shell command. */
export const shellWord = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
