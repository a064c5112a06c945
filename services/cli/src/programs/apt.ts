import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, run } from '#platform';
import { tell } from '../system/terminal.js';
import { parseOsRelease, sourceLists, TARGET_FORMAT, type DebianRelease } from './sources.js';

export const debianRelease = (): DebianRelease | undefined => parseOsRelease(readIfPresent('/etc/os-release') ?? '');

/** apt with its lists and downloads in a folder of our own. It needs no root and changes nothing on the system. */
export class PrivateApt {
  private readonly archives: string;

  constructor(private readonly folder: string) {
    this.archives = join(folder, 'archives');
  }

  /** Reads the package lists of this machine's release, or of another suite on the same mirror. */
  async update(otherSuite?: string): Promise<void> {
    const release = debianRelease();
    if (!release) throw new Error('this system is not Debian');
    await mkdir(join(this.folder, 'lists', 'partial'), { recursive: true });
    await mkdir(join(this.archives, 'partial'), { recursive: true });
    // The system's hooks would clean and index the system's own cache.
    const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'];
    await writeFile(join(this.folder, 'apt.conf'), hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(''));

    const targets = await run('apt-get', ['indextargets', '--no-release-info', '--format', TARGET_FORMAT]);
    let failure: unknown;
    for (const list of sourceLists(targets, release.codename, otherSuite)) {
      await writeFile(join(this.folder, 'sources.list'), list);
      try {
        return void (await this.call('apt-get', ['update', '--error-on=any']));
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure ?? new Error('apt knows no Debian mirror');
  }

  async dependenciesOf(name: string): Promise<string[]> {
    const answer = await this.call('apt-cache', ['depends', name]);
    return [...answer.matchAll(/Depends: (\S+)/g)].flatMap((match) => match[1] ?? []);
  }

  /** All that a system with no package at all would need for these. */
  async closureOf(names: string[]): Promise<string[]> {
    const flags = ['--simulate', '--no-install-recommends', '-o', 'Dir::State::status=/dev/null'];
    const plan = await this.call('apt-get', ['install', ...flags, ...names]);
    return [...plan.matchAll(/^Inst (\S+)/gm)].flatMap((match) => match[1] ?? []);
  }

  async download(names: string[]): Promise<void> {
    await this.call('apt-get', ['download', ...names]);
  }

  async downloadWithMissingDependencies(names: string[]): Promise<void> {
    const flags = ['--download-only', '--reinstall', '--no-install-recommends', '--yes'];
    await this.call('apt-get', ['install', ...flags, ...names]);
  }

  async unpackInto(root: string): Promise<void> {
    // The C library only works with the loader it was built with, which is always the system's.
    const files = (await readdir(this.archives)).filter((file) => file.endsWith('.deb') && !file.startsWith('libc6_'));
    tell(`  unpacking ${files.length === 1 ? 'it' : `${files.length} packages`}`);
    for (const file of files) await run('dpkg-deb', ['--extract', join(this.archives, file), root]);
  }

  private call(program: string, args: string[]): Promise<string> {
    const options = {
      'Dir::Etc::sourcelist': join(this.folder, 'sources.list'),
      'Dir::Etc::sourceparts': '-',
      'Dir::State::lists': join(this.folder, 'lists'),
      'Dir::State::extended_states': join(this.folder, 'extended_states'),
      'Dir::Cache': this.folder,
      'Dir::Cache::archives': this.archives,
      'Dir::Log': this.folder,
      'Debug::NoLocking': 'true',
      'APT::Sandbox::User': 'root',
      'Acquire::Languages': 'none',
      'Acquire::Retries': '2',
      'Acquire::IndexTargets::deb::DEP-11::DefaultEnabled': 'false',
    };
    const flags = Object.entries(options).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
    return run(program, ['-q', '-c', join(this.folder, 'apt.conf'), ...flags, ...args], {
      cwd: this.archives,
      env: { ...process.env, LC_ALL: 'C' },
      onLine: showProgress,
    });
  }
}

function showProgress(line: string): void {
  if (/^(Need to get|Fetched) /.test(line)) tell(`  ${line}`);
  const download = /^Get:\d+ \S+ (.+)/.exec(line);
  if (download) tell(`  ${download[1]}`);
}
