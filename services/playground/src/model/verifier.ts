import type { Completion, CompletionRequest } from './completions.js';
import { fileOf } from './plans/drafts.js';
import { stepOf } from './plans/jobs.js';
import { call, exitedCleanly, say, shell } from './steps.js';

const PICTURE = '/tmp/shop.png';

// A script cannot see, so it goes by the window's title, and by a screen that has stopped changing.
const lookAtShop = (url: string): string => `
# On a first start the desktop's programs may still be on their way.
for _ in $(seq 100); do
  problem=$(desktop run true 2>&1) && break
  case $problem in *'not here yet'*) sleep 3 ;; *) break ;; esac
done
[ -z "$problem" ] || { echo "$problem"; exit 1; }

node server.js > /tmp/shop.log 2>&1 &
trap "kill $!" EXIT
title() {
  desktop run sh -c 'r=/opt/desktop/programs
    [ ! -d $r ] || export PATH=$PATH:$r/usr/bin LD_LIBRARY_PATH=$(echo $r/usr/lib/*-linux-*)
    for _ in $(seq 600); do xdotool getactivewindow getwindowname 2>&1 | grep "^Acme Shop" && exit; sleep 0.2; done
    echo "Chromium did not show the shop at ${url}"; exit 1'
}
for _ in $(seq 300); do grep -q 'The shop is at' /tmp/shop.log && break; sleep 0.1; done
desktop browser '${url}' && title || exit 1
for _ in $(seq 20); do
  sleep 1
  desktop screenshot /tmp/next.png || exit 1
  cmp -s /tmp/next.png ${PICTURE} && break
  mv /tmp/next.png ${PICTURE}
done`;

const firstLine = (output: string): string => output.trim().split('\n')[0] ?? '';

interface Subject {
  /** A command that succeeds if the change is there. */
  look: string;
  seen(output: string): string;
  passes: string;
  fails: string;
}

const FOOTER: Subject = {
  look: "grep '<footer>' public/index.html",
  seen: (output) => `public/index.html has ${/<footer>.*<\/footer>/.exec(output)?.[0]}`,
  passes: 'The home page has a footer that names the shop, and the tests pass.',
  fails: 'The tests fail, or the home page has no footer.',
};

const ofStep = (id: string): Subject => ({
  look: `grep '${fileOf(id)}' test/step-${id}.test.js`,
  seen: () => `test/step-${id}.test.js imports ${fileOf(id)}.`,
  passes: `${fileOf(id)} has a test of its own, and the tests pass.`,
  fails: `The tests fail, or none is for ${fileOf(id)}.`,
});

export function verifier(request: CompletionRequest): Completion {
  const { messages, prompt, results } = request;
  const step = stepOf(request);
  const subject = step ? ofStep(step) : FOOTER;
  const url = /^- devUrl: ([\w:/.?=&%-]+)$/m.exec(messages[0]?.content ?? '')?.[1];
  const [tested, ...later] = results;
  if (tested === undefined) return shell('Run the tests', `node --test && ${subject.look}`);
  const passed = exitedCleanly(tested);
  const looked = url && passed ? later.shift() : '';
  if (looked === undefined) return shell('Open the shop in Chromium', lookAtShop(url ?? ''), { initial_wait: 500 });
  if (later[0] !== undefined) return say(later[0]);

  const counts = tested.match(/^[#ℹ] (pass|fail) \d+/gm)?.map((line) => line.slice(2));
  const evidence = [
    `node --test: ${counts?.join(', ') ?? 'no result'}.`,
    passed && subject.seen(tested),
    exitedCleanly(looked) && `Chromium shows ${url} as in the screenshot.`,
  ]
    .filter(Boolean)
    .join('\n');
  const numbers =
    prompt
      .split('Answer each of these conditions')
      .at(-1)
      ?.match(/^\d+(?=\. )/gm) ?? [];
  const conditions = numbers.map((number) => ({ number: Number(number), met: passed, evidence }));
  const verdict = (result: string, summary: string, rest: object): Completion =>
    call('report_verdict', { result, summary, conditions, ...rest });

  if (!passed) return verdict('issues', subject.fails, { report: tested });
  if (looked && !exitedCleanly(looked)) {
    return verdict('blocked', `The tests pass, but I could not see the shop. ${firstLine(looked)}`, {});
  }
  return verdict('pass', subject.passes, { screenshots: looked ? [PICTURE] : [] });
}
