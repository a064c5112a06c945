const NOT_FOUND = 4404;
const LONGEST_PAUSE_MS = 10_000;

export type LineState = 'connecting' | 'open' | 'reconnecting' | 'refused';

export const socketTo = (name: string): WebSocket =>
  new WebSocket(`${location.origin.replace(/^http/, 'ws')}${location.pathname.replace(/\/$/, '')}/${name}`);

export const pauseAfter = (failures: number): number => Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS);

/** A browser does not say why a socket was refused, but the page's own address does. */
const isRefused = (): Promise<boolean> =>
  fetch(location.pathname, { method: 'HEAD' }).then(
    ({ status }) => status === 404,
    () => false,
  );

/** One of this page's JSON sockets, dialled again until the person is no longer let in. Returns how to send. */
export function openLine<News>(
  name: string,
  onState: (state: LineState) => void,
  onNews: (news: News) => void,
): (order: object) => void {
  let socket: WebSocket;
  let failures = 0;
  function dial(): void {
    socket = socketTo(name);
    socket.onopen = () => onState('open');
    socket.onmessage = ({ data }: MessageEvent<string>) => onNews(JSON.parse(data) as News);
    const dialledAt = Date.now();
    socket.onclose = async ({ code }) => {
      if (code !== NOT_FOUND) onState('reconnecting');
      if (code === NOT_FOUND || (await isRefused())) return onState('refused');
      if (Date.now() - dialledAt > LONGEST_PAUSE_MS) failures = 0;
      setTimeout(dial, pauseAfter(failures++));
    };
  }
  dial();
  return (order) => void (socket.readyState === socket.OPEN && socket.send(JSON.stringify(order)));
}
