import RFB from '@novnc/novnc';
import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SeatNews } from '../../screens/messages.js';
import { pauseAfter, socketTo } from '../shell/line.js';

const STEADY_MS = 10_000;

export interface Remote {
  rfb: RFB;
  viewerId?: string;
  order(type: 'take-control' | 'hand-back'): void;
}

export interface Connection {
  remote?: Remote;
  /** Why the last try ended, if there has been one. */
  lost?: string;
}

/** Keeps noVNC connected inside `glass` for as long as there is a `computerId`. */
export function useRemote(
  computerId: string | undefined,
  glass: RefObject<HTMLElement | null>,
  onProblem: (text: string) => void,
): Connection {
  const [connection, setConnection] = useState<Connection>({});
  useEffect(() => {
    const target = glass.current;
    if (!computerId || !target) return undefined;
    let socket: WebSocket;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let failures = 0;
    let wanted = true;

    const dial = (): void => {
      const own = (socket = socketTo('screen'));
      let viewerId: string | undefined;
      let shownAt: number | undefined;
      let lost = '';
      // Added before noVNC's own listener, which must get nothing but RFB.
      own.addEventListener('message', (event: MessageEvent<unknown>) => {
        if (typeof event.data !== 'string') return;
        event.stopImmediatePropagation();
        const news = JSON.parse(event.data) as SeatNews;
        if (news.type === 'seated') viewerId = news.viewerId;
        else if (news.type === 'closing') lost = news.reason;
        else onProblem(news.text);
      });
      const rfb = Object.assign(new RFB(target, own), { viewOnly: true, scaleViewport: true, background: 'none' });
      rfb.addEventListener('connect', () => {
        shownAt = Date.now();
        if (wanted) setConnection({ remote: { rfb, viewerId, order: (type) => own.send(JSON.stringify({ type })) } });
      });
      rfb.addEventListener('disconnect', () => {
        if (!wanted) return;
        if (shownAt && lost) onProblem(lost);
        if (shownAt && Date.now() - shownAt > STEADY_MS) failures = 0;
        setConnection({ lost });
        timer = setTimeout(dial, pauseAfter(failures++));
      });
    };

    dial();
    return () => {
      wanted = false;
      clearTimeout(timer);
      socket.close();
      target.replaceChildren();
      setConnection({});
    };
  }, [computerId]);
  return connection;
}
