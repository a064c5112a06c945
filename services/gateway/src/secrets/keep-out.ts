import { Writable } from 'node:stream';
import { ReadRepoSecrets, Refusal, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { holdsSecrets, MIN_TELLING, pullRequestHolds, SecretFinder, secretsIn } from '#worker-protocol';
import { git, pipeGit } from '../git/run-git.js';

interface Writer {
  turn: Turn;
  repo: string;
}

interface Pushed {
  quarantine: string;
  /** What `--stdin` takes for all that GitHub lacks. */
  newObjects: string;
  /** Refs and whole paths, which no one object holds. */
  names: string[];
}

/** Reads every new commit, tag, tree and file, since a value that a later commit removes is still in the history. */
export async function checkPushForSecrets(
  { quarantine, newObjects, names }: Pushed,
  { turn, repo }: Writer,
  { send }: Context,
): Promise<void> {
  const all = await send(new ReadRepoSecrets({ repo, personId: turn.requester }));
  // A value such as "1" is in every commit.
  const secrets = all.filter(({ value }) => value.length >= MIN_TELLING);
  if (!secrets.length) return;
  const finder = new SecretFinder(secrets);
  finder.read(Buffer.from(`${names.join('\0')}\0`));
  const input = await git(quarantine, ['rev-list', '--objects', '--no-object-names', '--stdin'], { input: newObjects });
  const search = new Writable({
    write(piece: Buffer, _encoding, done): void {
      finder.read(piece);
      done();
    },
  });
  await pipeGit(quarantine, ['cat-file', '--batch=%(objecttype)', '--buffer'], { input }, search);
  if (!finder.found.length) return;
  throw new Refusal(
    'holds-secret',
    `${holdsSecrets('The push', finder.found)} Nothing was pushed. Take that out of every commit's files, paths and ` +
      'message, and of the ref names: a later commit that removes it is not enough.',
  );
}

export async function checkPullRequestForSecrets(
  texts: string[],
  { turn, repo }: Writer,
  { send }: Context,
): Promise<void> {
  const names = secretsIn(texts, await send(new ReadRepoSecrets({ repo, personId: turn.requester })));
  if (names.length) throw new Refusal('holds-secret', pullRequestHolds(names));
}

export async function checkArtifactForSecrets(
  content: Buffer,
  words: string[],
  { turn, repo }: Writer,
  { send }: Context,
): Promise<void> {
  const all = await send(new ReadRepoSecrets({ repo, personId: turn.requester }));
  const finder = new SecretFinder(all.filter(({ value }) => value.length >= MIN_TELLING));
  finder.read(Buffer.from(`${words.join('\0')}\0`));
  finder.read(content);
  if (!finder.found.length) return;
  throw new Refusal(
    'holds-secret',
    `${holdsSecrets('The artifact', finder.found)} Nothing was published. Take that out.`,
  );
}
