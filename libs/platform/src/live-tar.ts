/** Flags for GNU tar to archive a folder that is in use. One locked file must not stop a whole backup. */
export const TAR_OF_LIVE_FILES = [
  '--create',
  '--sparse',
  '--numeric-owner',
  '--ignore-failed-read',
  ...['file-ignored', 'file-changed', 'file-removed', 'file-shrank'].map((warning) => `--warning=no-${warning}`),
];

const FILES_CHANGED = 1;

/** Gives what such a run said it left out, and throws if it failed. */
export function tarOutcome(code: number | null, stderr: string): string[] {
  const said = stderr.split('\n').filter((line) => line && !line.endsWith('No such file or directory'));
  if (code === 0 || code === FILES_CHANGED) return said;
  throw new Error(said[0] ?? `tar ended with code ${code}`);
}
