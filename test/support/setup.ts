import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { endingWithUs } from '#platform';
import { until } from './until.js';

const MAIN = fileURLToPath(new URL('../../dist/services/cli/src/main.js', import.meta.url));

/** `adjutant setup`, with a person at its input. */
export const startSetup = (env: Record<string, string | undefined>, ...args: string[]) =>
  converseWith(spawn('setpriv', endingWithUs(process.execPath, [MAIN, 'setup', ...args]), { env }));

export function converseWith(child: ChildProcessWithoutNullStreams) {
  let [output, read] = ['', 0];
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  return {
    type: (line = '') => void child.stdin.write(`${line}\n`),
    /** Waits for the next match in the output, and gives its first group or else all of it. */
    async see(pattern: RegExp) {
      await until(`${pattern} from setup`, () => pattern.test(output.slice(read)) || child.exitCode !== null);
      const match = pattern.exec(output.slice(read));
      if (!match) throw new Error(`setup ended without ${pattern}:\n${output}`);
      read += match.index + match[0].length;
      return match[1] ?? match[0];
    },
    endInput() {
      child.stdin.end();
      return ended;
    },
  };
}

const unescaped = (text: string) => text.replace(/&#(\d+);/g, (_entity, code) => String.fromCharCode(Number(code)));

function formIn(html: string) {
  const attribute = (name: string) => unescaped(new RegExp(`${name}=(["'])(.*?)\\1`).exec(html)![2]!);
  return { action: attribute('action'), manifest: attribute('value') };
}

/** Does what a browser does with setup's page, up to the address that GitHub sends it back to. */
export async function createApp(page: string) {
  const post = (url: URL | string, manifest: string, origin: string) =>
    fetch(url, { method: 'POST', body: new URLSearchParams({ manifest }), headers: { origin }, redirect: 'manual' });
  const { action, manifest } = formIn(page);
  const confirmation = formIn(await (await post(action, manifest, 'null')).text());
  const created = await post(new URL(confirmation.action, action), confirmation.manifest, new URL(action).origin);
  return { action, manifest: JSON.parse(manifest), address: created.headers.get('location')! };
}
