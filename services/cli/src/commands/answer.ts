/** What a command has to say, for scripts and for people. */
export interface Answer {
  json: unknown;
  lines: string[];
  /** Why the command fails, once the rest has been printed. */
  failure?: string;
}
