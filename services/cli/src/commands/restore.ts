import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { withStoredData } from '#eventing';
import { OperatorError, type Settings } from '#platform';
import { giveHomesToAgents, HomeVolumes } from '../../../computers/src/index.js';
import { readBackup, type Backup } from '../backup/backup-file.js';
import { unpackHome } from '../backup/home-files.js';
import { HOME_PART, STREAM_PARTS, VOLUME_PARTS } from '../backup/part-names.js';
import { asTyped } from '../home/as-typed.js';
import { Claim, makeHome } from '../home/claim.js';
import { markedAsRestoring, refuseHalfRestored } from '../home/restoring.js';
import { settingsWith } from '../home/with-servers.js';
import { shelvesOf } from '../home/world.js';
import type { Answer } from './answer.js';
import { rebuildProjections } from './rebuild.js';

/** What a mount, a refused command or `computer build` leaves in a home that holds no data. */
const NO_DATA = ['lost+found', 'gateway', 'logs', 'supervisor.lock', 'supervisor.json'];

export async function restore(settings: Settings, path: string): Promise<Answer> {
  const { home } = settings;
  await makeHome(home);
  requireEmpty(home);
  const backup = await readBackup(asTyped(path));
  const claim = await Claim.take(settings, { serving: false });
  if (!claim) throw new OperatorError(`another adjutant command is using ${home}`);
  try {
    // Another restore may have filled it while the file was being checked.
    requireEmpty(home);
    await requireRoomElsewhere(settings, backup);
    const warnings: string[] = [];
    const messages = await markedAsRestoring(home, async () => {
      await restoreFiles(settings, backup, (line) => warnings.push(line));
      const withServers = settingsWith(await claim.startServers());
      await restoreStreams(withServers, backup);
      // The operator's own database may hold another log's rows.
      return rebuildProjections(withServers, true);
    });
    return {
      json: { madeAt: backup.madeAt, messages, warnings },
      lines: [
        `Restored ${messages} stored messages into ${home}, as of ${backup.madeAt}. \`adjutant start\` runs it.`,
        ...warnings,
      ],
    };
  } finally {
    await claim.release();
  }
}

function requireEmpty(home: string): void {
  refuseHalfRestored(home);
  const found = readdirSync(home).find((name) => !NO_DATA.includes(name));
  if (found) throw new OperatorError(`${home} is not empty (it holds ${found}); set ADJUTANT_HOME to an empty folder`);
}

async function requireRoomElsewhere(settings: Settings, { parts }: Backup): Promise<void> {
  if (settings.natsUrl && (await withStoredData(settings, (data) => data.hasEvents()))) {
    throw new OperatorError('the server at NATS_URL already holds a log; point it at an empty one');
  }
  if (parts.some(({ name }) => VOLUME_PARTS.subjectOf(name))) await new HomeVolumes(settings).requireEngine();
}

async function restoreFiles(settings: Settings, { parts }: Backup, warn: (line: string) => void): Promise<void> {
  const { home } = settings;
  chmodSync(home, 0o700);
  const volumes = new HomeVolumes(settings);
  for (const { name, open } of parts) {
    const computerId = VOLUME_PARTS.subjectOf(name);
    if (computerId) await volumes.restore(computerId, open());
    else if (name === HOME_PART) await unpackHome(home, open(), warn);
  }
  for (const folder of [home, ...shelvesOf(home)]) await giveHomesToAgents(join(folder, 'computers'));
}

const restoreStreams = (settings: Settings, { parts }: Backup): Promise<void> =>
  withStoredData(settings, async (data) => {
    for (const { open } of parts.filter(({ name }) => STREAM_PARTS.subjectOf(name))) {
      await data.copyIn(createInterface({ input: open() }));
    }
  });
