import { afterAll, beforeAll, expect } from '@jest/globals';
import { bash, type useScripted } from './scripted.js';
import { serve, startSite } from './site.js';

type Rig = ReturnType<typeof useScripted>;

export const computer = (...actions: object[]) => ({ tool: 'computer', input: { actions } });
export const LOOK = computer({ action: 'screenshot' });
export const dock = (app: 'browser' | 'files' | 'terminal') => ({
  action: 'click',
  x: { browser: 584, files: 640, terminal: 696 }[app],
  y: 772,
});

export const sizeOf = (png: Buffer) => [png.readUInt32BE(16), png.readUInt32BE(20)];

/** A step that ends once a condition holds in the computer's shell. */
export const untilShell = (condition: string, after = '') => {
  const step = bash(`for _ in $(seq 900); do ${condition} && break; sleep 0.1; done; ${after}`);
  return { ...step, input: { ...step.input, initial_wait: 100 } };
};

/** The terminal takes keys once its window has the focus. */
export const untilTerminal = untilShell(
  `desktop run sh -c 'r=/opt/desktop/programs; export PATH=$PATH:$r/usr/bin LD_LIBRARY_PATH=$(echo $r/usr/lib/*-linux-*); ` +
    `xdotool getactivewindow getwindowname' 2>&1 | grep -q Terminal`,
);

/** An instance needs this for its computers to reach `useLoginSite`. */
export const REACH_LOOPBACK = { ADJUTANT_PRIVATE_HOSTS: '127.0.0.1' };

/** A site outside the computer, which its browser visits through the gateway. */
export function useLoginSite(rig: Rig) {
  let site: Awaited<ReturnType<typeof startSite>>;
  let visits = 0;
  beforeAll(async () => {
    const cookies = { 'set-cookie': ['lasting=ada; Max-Age=86400', 'session=ada'] };
    site = await startSite({
      '/login': serve('text/html', '', 302, { ...cookies, location: '/account' }),
      '/account': serve('text/html', '<h1>Account</h1>'),
    });
  });
  afterAll(() => site?.stop());

  /** Gives the cookies with which the browser arrives at the account page. */
  async function visit(path: string, matches: (query) => boolean) {
    const arrival = () => site.requests.find(({ path, query }) => path === '/account' && matches(query));
    // Loopback would otherwise be the computer's own.
    const open = bash(`desktop browser '--proxy-bypass-list=<-loopback>' ${site.url}${path}`);
    rig.model.script = async ({ results }) => {
      if (!results.length) return open;
      await rig.instance.until(`the browser, after: ${results}`, arrival);
      return { text: 'Visited.' };
    };
    await (await rig.ask('Visit the site')).waitForText('Visited.');
    return arrival().headers.cookie?.split('; ').sort();
  }
  return {
    logIn: async () => expect(await visit('/login', () => true)).toEqual(['lasting=ada', 'session=ada']),
    async expectLogin() {
      const number = String(++visits);
      const cookies = await visit(`/account?visit=${number}`, ({ visit }) => visit === number);
      expect(cookies).toEqual(['lasting=ada', 'session=ada']);
    },
  };
}
