#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { z } from 'zod';
import { joinCompanyNetwork, logger, messageOf, OperatorError, SERVICES, Settings } from '#platform';
import type { Answer } from './commands/answer.js';
import { REAL_GITHUB_FLAG, type StartOptions } from './commands/plan.js';
import { loadSettings } from './home/saved.js';
import { printable, tell } from './system/terminal.js';

const manifest = readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8');
const { version, description } = z.object({ version: z.string(), description: z.string() }).parse(JSON.parse(manifest));

const program = new Command('adjutant').description(description).version(version).showSuggestionAfterError(false);

// Only these, since `setup` must run while the other settings are still incomplete.
program.hook('preAction', () => {
  const { ADJUTANT_PROXY, ADJUTANT_NO_PROXY, ADJUTANT_CA_FILE, ADJUTANT_HOST } = process.env;
  joinCompanyNetwork(new Settings({ ADJUTANT_PROXY, ADJUTANT_NO_PROXY, ADJUTANT_CA_FILE, ADJUTANT_HOST }));
});

// Each command is loaded only when called: the supervisor stays small, and `--help` quick.
program
  .command('start')
  .description('run the servers, the playground and the services until stopped')
  .option('--only <services>', `run only these, separated by commas: ${SERVICES.join(', ')}`)
  .option('--no-playground', 'refuse to start until Slack and GitHub are set up')
  .option(REAL_GITHUB_FLAG, "let the playground's people act on real GitHub")
  .action(async (options: StartOptions) => (await import('./commands/start.js')).start(loadSettings(), options));

program
  .command('setup')
  .description('create the Slack app and the GitHub Apps, or carry on with what is missing')
  .option('--org <login>', 'let this GitHub organisation own the apps')
  .option('--no-org', 'forget an earlier --org')
  .option('--workflows', 'let agents change CI files')
  .option('--no-workflows', 'forget an earlier --workflows')
  .option('--org-billed-copilot', "let projects run on the organisation's Copilot")
  .option('--no-org-billed-copilot', 'forget an earlier --org-billed-copilot')
  .option('--oauth-client-id <id>', 'sign people in with this OAuth App, in place of a GitHub App')
  .option('--github-host <host>', 'use GitHub Enterprise Server, or a ghe.com host')
  .option('--public-url <url>', 'where GitHub and browsers reach this instance, which turns its webhook on')
  .option('--redo <step>', 'do a finished step again: slack, repo-app or sign-in-app')
  .action(async (flags: object) => (await import('./commands/setup.js')).setup(flags));

program
  .command('doctor')
  .description('check the servers, computers, Slack, GitHub and one model turn')
  .option('--json', 'print JSON')
  .option('--live', 'also check what Adjutant assumes of Slack and GitHub')
  .option('--channel <id>', 'with --live, post and delete a message in this Slack channel')
  .option('--as <login>', "run the model turn on this signed-in person's Copilot seat")
  .action(async (options: object) => (await import('./commands/doctor.js')).doctor(options));

const computer = program.command('computer').description('build the image of Docker computers, and move them to it');

computer
  .command('build')
  .description("build the computers' image, with this version's worker")
  .option('--base <image>', 'start from this Debian image with Node, in place of the official Node one')
  .option('--fresh', 'pull the base again and reuse no step, for security updates')
  .action(async (options: object) => (await import('./commands/computer.js')).build(loadSettings(), options));

computer
  .command('update')
  .description('move running computers to the image as their work ends, with their homes')
  .option('--no-wait', 'leave those that are at work')
  .action(async (options: { wait: boolean }) =>
    (await import('./commands/computer.js')).update(loadSettings(), options),
  );

function print({ json, lines, failure }: Answer, options: { json?: boolean }): void {
  console.log(options.json ? JSON.stringify(json, null, 2) : lines.map(printable).join('\n'));
  if (failure) throw new OperatorError(failure);
}

/** The command's arguments follow the settings. */
function answering<Args extends unknown[]>(
  name: string,
  summary: string,
  load: () => Promise<(settings: Settings, ...args: Args) => Promise<Answer>>,
): Command {
  const command = program.command(name).description(summary).option('--json', 'print JSON');
  return command.action(async () => {
    const settings = loadSettings();
    print(await (await load())(settings, ...(command.processedArgs as Args)), command.opts());
  });
}

answering(
  'status',
  'show the processes, the lag and parked events',
  async () => (await import('./commands/status.js')).status,
);
answering(
  'export',
  'print the tasks, handoffs, approvals, usage and plans',
  async () => (await import('./commands/export.js')).exportRows,
);
answering(
  'rebuild',
  'empty the projections and replay the log',
  async () => (await import('./commands/rebuild.js')).rebuild,
);
answering('retry', 'try the parked events again now', async () => (await import('./commands/retry.js')).retry);
answering(
  'verify',
  'read all stored data, and name any damage',
  async () => (await import('./commands/verify.js')).verify,
);
answering(
  'backup',
  "write all stored data, the key and the computers' homes to one file, while running or not",
  async () => (await import('./commands/backup.js')).backup,
).argument('<file>', 'where to write it');
answering(
  'restore',
  'put a backup into an empty home',
  async () => (await import('./commands/restore.js')).restore,
).argument('<file>', 'what `adjutant backup` wrote');
answering(
  'history',
  "print a task's timeline: who did what, when, and what led to it",
  async () => (await import('./commands/history.js')).history,
).argument('[task]', 'its number, as in 3 or shop#3, or its id');

// A closed terminal or pipe must not crash the supervisor before it has stopped its children.
for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  logger('cli').debug({ err: error }, 'The command failed');
  tell(`adjutant: ${messageOf(error)}`);
  process.exitCode = 1;
}
// A start that is stopped half way still has a fetch or a probe under way, which must not keep it alive.
process.stdout.write('', () => process.exit());
