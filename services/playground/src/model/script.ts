import type { Completion, CompletionRequest } from './completions.js';
import { DEMOS } from './demos.js';
import { settingsDemo } from './demos/config.js';
import { answerOnIssue, ISSUE_QUESTION } from './demos/issue.js';
import { LEDGER_DEMOS, taskOfThread } from './demos/ledger.js';
import { isFixRound, fixRound } from './demos/fix-round.js';
import { findHeading, KNOWLEDGE_DEMOS, repoDemo } from './demos/repo.js';
import { isOnReportDemo, reportDemo } from './demos/report.js';
import { isOnReview, reviewRound } from './demos/review-round.js';
import { planning } from './plans/coordinator.js';
import { DRAFTS } from './plans/drafts.js';
import { stepEngineer, stepOf } from './plans/jobs.js';
import { call, exitedCleanly, say, shell } from './steps.js';
import { verifier } from './verifier.js';

const SCRIPTED = [
  'The model in this playground is scripted, so I cannot answer that.',
  'I can show one whole job. Send `Hand the shop project this: add a footer` in a direct message, or comment ' +
    '`@adjutant add a footer` on the GitHub issue. Every tool call in it really runs.',
  ...(DEMOS.length ? [`A bot can also show these:\n${DEMOS.map(({ example }) => `- \`${example}\``).join('\n')}`] : []),
  `In a project's channel, mention the app with \`${settingsDemo.example}\`, \`${reportDemo.example}\` or \`${repoDemo.example}\`.`,
  `There I can also draft a plan: ${DRAFTS.map(({ example }) => `\`${example}\``).join(', ')}.`,
  `On a GitHub issue, ask \`@adjutant ${ISSUE_QUESTION}\`.`,
  'To connect a real model, start Adjutant with `ADJUTANT_MODEL_URL`, `ADJUTANT_MODEL_KEY` and `ADJUTANT_MODEL` set ' +
    'to an OpenAI-compatible endpoint.',
].join('\n\n');

const FOOTER = {
  title: 'Add a footer',
  request: 'Please add a footer to the home page.',
  acceptance: 'The home page ends with a footer that names the shop, and the tests pass.',
};

const FOOTER_TEST = `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the home page has a footer', () => {
  assert.match(readFileSync('public/index.html', 'utf8'), /<footer>.*Acme Shop/);
});`;

const ADD_FOOTER = `set -e
grep -q '<footer>' public/index.html || sed -i 's|^</body>|  <footer>Thanks for visiting Acme Shop.</footer>\\n&|' public/index.html
cat > test/footer.test.js <<'END'
${FOOTER_TEST}
END
node --test > /dev/null
git add -A
git diff --cached --quiet || git commit -q -m 'Add a footer to the home page'`;

// An issue's own words, and a question quoted back, are not what the person asked for.
const ownWords = (text: string): string => text.replace(/<(untrusted-\w+)[^]*?<\/\1>|after you asked ".*"/g, '');
const asksForFooter = (text: string): boolean => /add\s+a\s+footer/i.test(ownWords(text));
/** Not a number when the call was refused. */
const taskIn = (result = ''): number => Number(/"task": ?(\d+)/.exec(result)?.[1]);

function passOnAnswer(handoff: string, [status, sent]: string[]): Completion {
  if (status === undefined) return call('handoff_status', { handoff });
  if (sent !== undefined) return say(sent);
  const question: unknown = JSON.parse(/"question": ?("(?:[^"\\]|\\.)*")/.exec(status)?.[1] ?? '""');
  return call('message_project', { handoff, message: FOOTER.request, question });
}

function bot(request: CompletionRequest): Completion {
  const { messages, prompt, results } = request;
  const demo = DEMOS.find(({ asked }) => asked.test(prompt));
  if (demo) return demo.play(request);
  const project = /hand\s+the\s+(\S+)\s+project\s+this/i.exec(prompt)?.[1];
  const plan = project ? DRAFTS.find(({ asked }) => asked.test(prompt)) : undefined;
  if (!plan && !asksForFooter(prompt)) return say(SCRIPTED);
  if (!project) {
    const handoff = messages.flatMap(({ content }) => /"handoff": ?"(\w+)"/.exec(content)?.[1] ?? []).at(-1);
    return handoff ? passOnAnswer(handoff, results) : say(SCRIPTED);
  }
  const [projects, sent] = results;
  if (projects === undefined) return call('list_projects');
  const work = plan ? { title: plan.draft.title, request: plan.example, acceptance: 'Its plan is done.' } : FOOTER;
  if (sent === undefined) return call('send_to_project', { project, ...work });
  return taskIn(sent)
    ? say(`I handed it to **${project}** as task #${taskIn(sent)}. Its card in this thread follows the work.`)
    : say(`I could not hand it over. ${sent}`);
}

function coordinator(request: CompletionRequest): Completion {
  const { prompt, results } = request;
  if (settingsDemo.asked.test(prompt)) return settingsDemo.play(request);
  if (reportDemo.asked.test(prompt)) return reportDemo.play(request);
  const planned = planning(ownWords(prompt), request);
  if (planned) return planned;
  const sentBack = /^It is back for /m.test(prompt) && /^The .* task #(\d+)/m.exec(prompt)?.[1];
  if (sentBack) return sendEngineer(Number(sentBack), results[0], 'Mend what the pull request is back for.');
  const about = /^(?:New|About|The (engineer|verifier) on|The branch of) task #(\d+)/m.exec(prompt);
  const task = Number(about?.[2]);
  if (about?.[1] || about?.[0].startsWith('The branch')) return moveOn(task, about[1] === 'verifier', results);
  const demo = about ? undefined : [...KNOWLEDGE_DEMOS, ...LEDGER_DEMOS].find(({ asked }) => asked.test(prompt));
  if (demo) return demo.play(request);
  if (about && request.messages[0]?.content.includes("This turn's task is step ")) {
    return sendEngineer(task, results[0], 'Do the step as it is written.');
  }
  const carried = /carry on task #?(\d+)/i.exec(prompt)?.[1];
  if (carried) return sendEngineer(Number(carried), results[0]);
  if (!asksForFooter(prompt)) {
    if (!about) return say(SCRIPTED);
    if (request.tools.includes('post_answer')) return answerOnIssue(ownWords(prompt), request) ?? say(SCRIPTED);
    if (!results.length) return call('update_task', { task, status: 'needs_input', question: SCRIPTED });
    return say(`Task #${task} needs your input.`);
  }
  if (about) return sendEngineer(task, results[0]);
  const asking = taskOfThread(request);
  if (asking && request.messages[0]?.content.includes(`task #${asking}, which is needs_input`)) {
    return sendEngineer(asking, results[0]);
  }
  const [created, dispatched] = results;
  if (created === undefined) {
    return call('create_task', { title: FOOTER.title, detail: FOOTER.request, acceptance: FOOTER.acceptance });
  }
  return taskIn(created) ? sendEngineer(taskIn(created), dispatched) : say(created);
}

function sendEngineer(task: number, result: string | undefined, instructions = FOOTER.request): Completion {
  if (result === undefined) return call('dispatch_worker', { task, instructions });
  return say(taskIn(result) ? `An engineer is on task #${task}. You will be asked before anything is pushed.` : result);
}

function moveOn(task: number, afterVerifier: boolean, [status, outcome, next]: string[]): Completion {
  if (status === undefined) return call('worker_status', { task });
  if (outcome?.includes('Send an engineer')) return sendEngineer(task, next, 'Mend what the pull request is back for.');
  if (outcome?.includes('"waiting"')) return say(`The verifier passed task #${task}. It is done once its checks pass.`);
  const [step, report] = nextStep(task, afterVerifier, status);
  if (outcome === undefined) return step;
  return say(taskIn(outcome) ? report : outcome);
}

function nextStep(task: number, afterVerifier: boolean, status: string): [Completion, string] {
  if (/"result": ?"pass"/.test(status) && /"stale": ?false/.test(status)) {
    return [call('update_task', { task, status: 'done' }), `Task #${task} is done: the verifier passed its head.`];
  }
  if (status.includes('"pullRequest"') && (!afterVerifier || /"stale": ?true/.test(status))) {
    return [call('dispatch_verifier', { task }), 'The draft pull request is open. A verifier is checking its head.'];
  }
  const question = status.includes('I could not see the shop')
    ? 'The verifier could not see the shop, and its report says why. To try again, answer "add a footer". ' +
      "To go by the tests alone, first take devUrl out of the shop's adjutant.project.yaml."
    : 'There is no verified pull request. To try again, answer "add a footer".';
  return [call('update_task', { task, status: 'needs_input', question }), `Task #${task} needs your input.`];
}

function engineer({ prompt, results }: CompletionRequest): Completion {
  const latest = results.at(-1) ?? prompt;
  if (/Your pull request .* was approved\./.test(latest)) return say('I added the footer and a test for it.');
  if (/Your push .* was approved\./.test(latest) || (results.length === 2 && exitedCleanly(latest))) {
    const body = 'Adds a footer to the home page, with a test that it is there.';
    return call('create_pull_request', { title: FOOTER.title, body });
  }
  if (/Your (push|pull request) /.test(latest)) return say(`I stopped. ${/Your p.*/.exec(latest)?.[0]}`);
  if (results.length === 0) return shell('Add the footer and its test', ADD_FOOTER);
  if (results.length === 1 && exitedCleanly(latest)) return shell('Push the branch', 'git push -u origin HEAD');
  return say(`I stopped.\n\n${latest}`);
}

/** Stands in for a model. It tells which agent is asking by the tools on offer, and goes by their real results. */
export function playScript(request: CompletionRequest): Completion {
  if (request.tools.includes('send_to_project')) return bot(request);
  if (request.tools.includes('dispatch_worker')) return coordinator(request);
  if (request.tools.includes('report_verdict')) return verifier(request);
  if (isOnReview(request)) return reviewRound(request);
  if (isFixRound(request)) return fixRound(request);
  const step = stepOf(request);
  if (step) return stepEngineer(step, request);
  if (isOnReportDemo(request)) return reportDemo.play(request);
  if (request.tools.includes('create_pull_request')) return engineer(request);
  if (request.tools.includes('repo_search')) return findHeading(request);
  return say(SCRIPTED);
}
