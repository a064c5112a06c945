export const HOME_PART = 'home.tar.gz';

const kind = (folder: string, ending: string) => ({
  nameFor: (subject: string): string => `${folder}/${subject}${ending}`,
  /** Undefined for a part of another kind. */
  subjectOf: (name: string): string | undefined =>
    name.startsWith(`${folder}/`) ? name.slice(folder.length + 1, -ending.length) : undefined,
});

export const STREAM_PARTS = kind('streams', '.jsonl.gz');
export const VOLUME_PARTS = kind('volumes', '.tar.gz');
