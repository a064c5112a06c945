import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { bash, type useScripted } from './scripted.js';

/** Any set-up is then slow enough. */
export const ALWAYS_PREPARE = { ADJUTANT_PREPARE_SECONDS: '0' };

/** Each run leaves a stamp of its own, with a hook, a link out of the home and a hard link. */
export const STAMPING_SETUP = [
  'node scripts/setup.js',
  'mkdir ~/tools && cat /proc/sys/kernel/random/uuid > ~/tools/stamp && ln ~/tools/stamp build/stamp',
  'ln -s /etc ~/tools/outside && git config core.hooksPath hooks',
].join(' && ');

export function preparing(rig: ReturnType<typeof useScripted>) {
  const folder = () => join(rig.instance.home, 'computers', '.prepared');
  const archives = () => (existsSync(folder()) ? readdirSync(folder()).map((name) => join(folder(), name)) : []);
  const commit = (path: string, content: string, branch = 'main') =>
    rig.playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch, path, content });
  const configure = (setup: string, more = {}) =>
    commit('adjutant.project.yaml', JSON.stringify({ commands: { setup }, ...more }));

  /** Has a new task's engineer run a command, and gives its output, its home's stamp and its set-up steps. */
  async function engineerRuns(command = 'true') {
    const title = `Look at ${randomUUID()}`;
    let task, output, steps;
    rig.model.script = ({ tools, prompt, results }) => {
      if (!tools.includes('dispatch_worker')) {
        if (!prompt.includes(title)) return { text: 'Noted.' };
        if (!results.length) return bash(`echo "stamp $(cat ~/tools/stamp)."\n${command}`);
        output = results[0];
        return { text: 'Nothing needs changing.' };
      }
      if (prompt.includes(`Please: ${title}`)) {
        if (!results.length) return { tool: 'create_task', input: { title, acceptance: 'It is clear.' } };
        task = JSON.parse(results[0]).task;
        return results.length > 1 ? { text: 'Sent.' } : { tool: 'dispatch_worker', input: { task } };
      }
      if (!results.length) return { tool: 'worker_transcript', input: { task } };
      steps = results[0];
      return { text: 'Noted.' };
    };
    await (await rig.ask(`<@adjutant> Please: ${title}`, 'shop')).waitForStage('Needs your input');
    return { output, steps, stamp: /stamp ([\w-]{36})\./.exec(output)![1] };
  }

  async function expectSecondJobToStartFromCopy() {
    await configure(STAMPING_SETUP);
    await commit('theirs.txt', 'Not on the default branch', 'theirs');
    const scribble = 'echo AGENT-WAS-HERE | tee -a ~/tools/stamp README.md ~/note';
    const first = await engineerRuns(`echo "object $(git rev-parse origin/theirs)"; ${scribble}`);
    expect(first.steps).toMatch(/Prepared home: passed.*\nKept/);
    const [archive, ...others] = archives().map((path) => readFileSync(path, 'latin1'));
    expect(others).toEqual([]);
    expect(archive).toContain(first.stamp);
    const theirs = /object (\w{40})/.exec(first.output)![1];
    for (const part of ['AGENT-WAS-HERE', theirs, '.git/objects', 'adjutant/task-', 'session-state', 'root:x:']) {
      expect([part, archive.includes(part)]).toEqual([part, false]);
    }

    const second = await engineerRuns(`set -e; git fsck --no-dangling; git status -sb; git config core.hooksPath
      [ "$(git rev-parse HEAD main origin/HEAD | uniq | wc -l)" = 1 ]; git log -1 --format=%H origin/theirs
      readlink ~/tools/outside; stat -c '%U %h' build/stamp; ${scribble}`);
    expect(second.stamp).toBe(first.stamp);
    expect(second.output).toMatch(
      new RegExp(`## adjutant/task-2-\\w+\nhooks\n${theirs}\n/etc\nagent 2\nAGENT-WAS-HERE`),
    );
    expect(second.steps).toContain('Already done');
    return first.stamp;
  }

  /** Its length stays, so only unpacking it shows the damage. */
  async function expectDamagedHomeToBeReplaced(stamp: string) {
    const [path] = archives();
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill('x', Math.floor(bytes.length / 2)));
    const next = await engineerRuns();
    expect(next.stamp).not.toBe(stamp);
    expect(archives().map((path) => readFileSync(path, 'latin1').includes(next.stamp))).toEqual([true]);
    return next.stamp;
  }

  return { archives, commit, configure, engineerRuns, expectSecondJobToStartFromCopy, expectDamagedHomeToBeReplaced };
}
