import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';

export const MAX_ZOOM = 6;

interface Point {
  x: number;
  y: number;
}

export interface Zoom {
  /** At 1 the whole screen fits. */
  level: number;
  by(factor: number): void;
  /** For an element over the screen: a drag pans, and a pinch zooms. */
  gestures: Record<string, (event: PointerEvent) => void>;
}

/** The glass is resized, not transformed, because noVNC works out where a click fell from its size. */
export function useZoom(port: RefObject<HTMLElement | null>): Zoom {
  const [level, setLevel] = useState(1);
  const current = useRef(1);
  const fingers = useRef(new Map<number, Point>()).current;

  /** What is under `at` stays there. */
  function by(factor: number, at?: Point): void {
    const [frame, glass] = [port.current, port.current?.firstElementChild];
    if (!frame || !glass) return;
    const { left, top, width, height } = frame.getBoundingClientRect();
    const { x, y } = at ?? { x: left + width / 2, y: top + height / 2 };
    const before = glass.getBoundingClientRect();
    current.current = Math.min(MAX_ZOOM, Math.max(1, current.current * factor));
    frame.style.setProperty('--zoom', String(current.current));
    const after = glass.getBoundingClientRect();
    const growth = after.width / before.width;
    frame.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
    setLevel(current.current);
  }

  function onPointerMove({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const last = fingers.get(pointerId);
    if (!last) return;
    fingers.set(pointerId, { x, y });
    const other = [...fingers].find(([id]) => id !== pointerId)?.[1];
    if (!other) return port.current?.scrollBy(last.x - x, last.y - y);
    const gapTo = (point: Point): number => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
    by(gapTo({ x, y }) / gapTo(last), other);
  }

  function onPointerDown({ pointerId, clientX: x, clientY: y, currentTarget }: PointerEvent): void {
    (currentTarget as Element).setPointerCapture(pointerId);
    fingers.set(pointerId, { x, y });
  }

  const lift = ({ pointerId }: PointerEvent): void => void fingers.delete(pointerId);
  return { level, by, gestures: { onPointerDown, onPointerMove, onPointerUp: lift, onPointerCancel: lift } };
}
