import { useEffect, useState } from 'preact/hooks';
import { request } from './control.js';

const changes = new EventTarget();
let feed: EventSource | undefined;
let press: Promise<void> | undefined;

/** A browser allows six connections to a host, so a hidden tab gives its own back. */
function followWhileVisible(): void {
  feed?.close();
  if (document.hidden) return;
  feed = new EventSource('/control/changes');
  feed.onmessage = ({ data }: MessageEvent<string>) => changes.dispatchEvent(new Event(data));
  // Reading again fails too, which is how the page learns that the playground is down.
  feed.onerror = () => changes.dispatchEvent(new Event('slack'));
}

/** Updates wait while a button is held down, so that what is clicked is what was pressed. */
function holdUpdates({ button, target }: PointerEvent): void {
  if (button !== 0 || !(target instanceof Element) || !target.closest('button, a')) return;
  const released = new AbortController();
  press = new Promise((resolve) => {
    const release = (): void => {
      released.abort();
      // The click follows in this same task.
      setTimeout(resolve);
    };
    for (const type of ['pointerup', 'pointercancel', 'blur']) addEventListener(type, release, released);
  });
}

export function startLiveUpdates(): void {
  document.addEventListener('visibilitychange', followWhileVisible);
  addEventListener('pointerdown', holdUpdates);
  followWhileVisible();
}

export interface Live<T> {
  /** The last good answer, kept through a failure. */
  data?: T;
  error?: string;
}

/** What a control route answers, read again whenever its side of the playground changes. */
export function useLive<T>(side: 'slack' | 'github', route: string): Live<T> {
  const path = `/${side}${route}`;
  const [state, setState] = useState<Live<T> & { path: string }>({ path });
  useEffect(() => {
    const left = new AbortController();
    let reading = false;
    let stale = false;
    const read = async (): Promise<void> => {
      stale = true;
      if (reading) return;
      reading = true;
      while (stale && !left.signal.aborted) {
        stale = false;
        const answer = await request<T>(path).then(
          (data): Live<T> => ({ data, error: undefined }),
          (error: Error): Live<T> => ({ error: error.message }),
        );
        await press;
        if (!left.signal.aborted) setState((old) => ({ ...(old.path === path && old), ...answer, path }));
      }
      reading = false;
    };
    changes.addEventListener(side, () => void read(), left);
    void read();
    return () => left.abort();
  }, [path]);
  return state.path === path ? state : {};
}
