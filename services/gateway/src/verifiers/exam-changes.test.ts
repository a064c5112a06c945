import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { ProjectConfig } from '#contracts';
import { commitOf, createRepository } from '../git/repository.js';
import { Tree } from '../repo/tree.js';
import { examChanges } from './exam-changes.js';

const dir = mkdtempSync(join(tmpdir(), 'exam-'));
afterAll(() => rmSync(dir, { recursive: true }));

const row = (path, text, mode = 100644) => `M ${mode} inline ${path}\ndata ${text.length}\n${text}\n`;
const commit = (rows) => ['commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n', ...rows].join('');

test("what an instruction file links to, and an MCP server's own code, are part of the exam", async () => {
  const all = (text) =>
    ['docs/rules.md', 'tools/browser.js', 'src/app.js', 'CODEOWNERS'].map((path) => row(path, text));
  await createRepository(dir);
  const input = commit([row('AGENTS.md', 'docs/rules.md', 120000), ...all('old')]) + commit(all('new'));
  execFileSync('git', ['--git-dir', dir, 'fast-import', '--quiet'], { input });
  const config = ProjectConfig.parse({ mcp: { browser: { command: 'node', args: ['./tools/browser.js'] } } });

  expect(await examChanges(new Tree(dir, await commitOf(dir, 'main~')), await commitOf(dir, 'main'), config)).toEqual([
    { path: 'docs/rules.md', change: 'changed', kind: 'instructions' },
    { path: 'tools/browser.js', change: 'changed', kind: 'test set-up' },
  ]);
});
