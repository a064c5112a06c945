import type { Completion, CompletionRequest } from './completions.js';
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

export function verifier({ messages, prompt, results }: CompletionRequest): Completion {
  const url = /^- devUrl: ([\w:/.?=&%-]+)$/m.exec(messages[0]?.content ?? '')?.[1];
  const [tested, ...later] = results;
  if (tested === undefined) return shell('Run the tests', "node --test && grep '<footer>' public/index.html");
  const passed = exitedCleanly(tested);
  const looked = url && passed ? later.shift() : '';
  if (looked === undefined) return shell('Open the shop in Chromium', lookAtShop(url ?? ''), { initial_wait: 500 });
  if (later[0] !== undefined) return say(later[0]);

  const counts = tested.match(/^[#ℹ] (pass|fail) \d+/gm)?.map((line) => line.slice(2));
  const evidence = [
    `node --test: ${counts?.join(', ') ?? 'no result'}.`,
    passed && `public/index.html has ${/<footer>.*<\/footer>/.exec(tested)?.[0]}`,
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

  if (!passed) return verdict('issues', 'The tests fail, or the home page has no footer.', { report: tested });
  if (looked && !exitedCleanly(looked)) {
    return verdict('blocked', `The tests pass, but I could not see the shop. ${firstLine(looked)}`, {});
  }
  const summary = 'The home page has a footer that names the shop, and the tests pass.';
  return verdict('pass', summary, { screenshots: looked ? [PICTURE] : [] });
}
