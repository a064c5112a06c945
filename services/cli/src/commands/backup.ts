import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { withStoredData } from '#eventing';
import { OperatorError, type Settings } from '#platform';
import { HomeVolumes } from '../../../computers/src/index.js';
import { writeBackup, type Part } from '../backup/backup-file.js';
import { archiveHome, isAmongData } from '../backup/home-files.js';
import { HOME_PART, STREAM_PARTS, VOLUME_PARTS } from '../backup/part-names.js';
import { asTyped } from '../home/as-typed.js';
import { refuseHalfRestored } from '../home/restoring.js';
import { withServers } from '../home/with-servers.js';
import type { Answer } from './answer.js';

/** Ending at once would leave the draft behind, with secrets in it. */
function interruption(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => stop.abort(new Error(`stopped by ${name}`)));
  return stop.signal;
}

export async function backup(given: Settings, path: string): Promise<Answer> {
  const file = asTyped(path);
  if (!existsSync(dirname(file))) throw new OperatorError(`there is no folder ${dirname(file)} to write the backup in`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
    throw new OperatorError(`${file} is no plain file; name one, such as ${resolve(dirname(file), 'adjutant.tar')}`);
  }
  if (isAmongData(given.home, file)) {
    throw new OperatorError(`${file} is among the data that a backup copies; name a file outside ${given.home}`);
  }
  refuseHalfRestored(given.home);
  // With the operator's NATS, any folder would pass for the home, and the backup would lack the key.
  if (given.natsUrl && !existsSync(resolve(given.home, 'secret.key'))) {
    throw new OperatorError(`${given.home} holds no secret.key; check ADJUTANT_HOME`);
  }

  const tally = { messages: 0, lost: 0 };
  const warnings = given.kubernetes ? ["Computers' homes are volume claims, which are not in the backup."] : [];
  await withServers(given, (settings) =>
    withStoredData(settings, (data) => {
      const warn = (line: string): void => void warnings.push(line);
      async function* parts(): AsyncIterable<Part> {
        for await (const { name, lines } of data.copyOut(tally)) {
          yield { name: STREAM_PARTS.nameFor(name), content: lines };
        }
        // After the log, so that every commit and session that it names is there.
        yield { name: HOME_PART, content: archiveHome(settings.home, warn) };
        for await (const { id, archive } of new HomeVolumes(settings).archives(warn)) {
          yield { name: VOLUME_PARTS.nameFor(id), content: archive };
        }
      }
      return writeBackup(file, parts(), interruption());
    }),
  );
  if (tally.lost) warnings.unshift(`The log has lost ${tally.lost} of its messages. Run \`adjutant verify\`.`);
  const { size: bytes } = statSync(file);
  return {
    json: { file, bytes, messages: tally.messages, warnings },
    lines: [
      `Wrote ${file}: ${tally.messages} stored messages, ${(bytes / 1024 ** 2).toFixed(1)} MiB. It holds the key to every secret.`,
      ...warnings,
    ],
  };
}
