import { h, type ComponentChild } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Heading, ShownScreen } from '../../screens/messages.js';
import { box, button, iconButton, notice } from '../shell/parts.js';
import { useRemote } from './remote.js';
import { whoDrives, whyDark } from './standing.js';
import { Keyboard, PasteDialog } from './typing.js';
import { MAX_ZOOM, useZoom } from './zoom.js';

const ZOOM_STEP = 1.5;

interface Props {
  heading: Heading;
  screen?: ShownScreen;
  onWake(): void;
  onProblem(text: string): void;
}

/** An iPhone has no full screen for pages, so there the stage only fills the window. */
function useFullScreen(): [boolean, () => void] {
  const [isFull, setFull] = useState(false);
  useEffect(() => {
    const follow = (): void => setFull(Boolean(document.fullscreenElement));
    document.addEventListener('fullscreenchange', follow);
    return () => document.removeEventListener('fullscreenchange', follow);
  }, []);
  function toggle(): void {
    setFull(!isFull);
    if (!document.fullscreenEnabled) return;
    // The whole document, because noVNC draws its cursor outside the stage.
    void (isFull ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() => undefined);
  }
  return [isFull, toggle];
}

const request = ({ agent }: Heading, reason: string): ComponentChild =>
  h(
    'div',
    { class: 'request', role: 'alert' },
    box('b', '', `${agent} asks for a take-over`),
    box('blockquote', '', reason),
    box('p', '', 'Check which site or program you are typing into. Hand back when you are done.'),
  );

export function Stage({ heading, screen, onWake, onProblem }: Props): ComponentChild {
  const port = useRef<HTMLDivElement | null>(null);
  const glass = useRef<HTMLDivElement | null>(null);
  const { remote, lost } = useRemote(screen?.power === 'awake' ? screen.computerId : undefined, glass, onProblem);
  const zoom = useZoom(port);
  const [isFull, toggleFull] = useFullScreen();
  const [tools, setTools] = useState({ pan: false, keyboard: false, paste: false });
  const driver = screen?.driver;
  const driven = driver && driver.viewerId === remote?.viewerId ? remote : undefined;
  const isPanning = tools.pan && zoom.level > 1;

  useLayoutEffect(() => {
    if (remote) Object.assign(remote.rfb, { viewOnly: !driven, showDotCursor: Boolean(driven) });
    driven?.rfb.focus({ preventScroll: true });
    setTools({ pan: false, keyboard: false, paste: false });
  }, [remote, driven]);

  // A tap on the screen must not put the phone's keyboard away.
  useLayoutEffect(() => void (remote && (remote.rfb.focusOnClick = !tools.keyboard)), [remote, tools.keyboard]);

  const tool = (name: keyof typeof tools, icon: 'move' | 'keyboard' | 'paste', label: string): ComponentChild =>
    iconButton(icon, label, () => setTools({ ...tools, [name]: !tools[name] }), { 'aria-pressed': tools[name] });
  function closePaste(): void {
    setTools({ ...tools, paste: false });
    if (!tools.keyboard) driven?.rfb.focus({ preventScroll: true });
  }

  const [who, hint] = whoDrives(heading, driver, Boolean(driven));
  const wake = screen?.power === 'asleep' && screen.canWake && button('Wake', onWake, { class: 'primary' });
  const bar = box(
    'div',
    'bar',
    h('div', { class: 'who', role: 'status' }, box('b', '', who), box('span', '', hint)),
    driven
      ? button('Hand back', () => driven.order('hand-back'), { class: 'primary' })
      : button('Take control', () => remote?.order('take-control'), { class: 'primary', disabled: Boolean(driver) }),
    box(
      'div',
      'tools',
      driven && zoom.level > 1 && tool('pan', 'move', 'Drag to pan'),
      driven && [tool('keyboard', 'keyboard', 'Keyboard'), tool('paste', 'paste', 'Paste text')],
      iconButton('minus', 'Zoom out', () => zoom.by(1 / ZOOM_STEP), { disabled: zoom.level <= 1 }),
      button('Fit', () => zoom.by(0), { class: 'quiet', disabled: zoom.level <= 1 }),
      iconButton('plus', 'Zoom in', () => zoom.by(ZOOM_STEP), { disabled: zoom.level >= MAX_ZOOM }),
      iconButton(isFull ? 'shrink' : 'expand', isFull ? 'Leave full screen' : 'Full screen', toggleFull),
    ),
  );
  const marks = {
    full: isFull && remote,
    driving: driven,
    taken: remote && driver && !driven,
    zoomed: zoom.level > 1 && remote,
  };
  const names = Object.entries(marks).flatMap(([name, on]) => (on ? [name] : []));
  return h(
    'section',
    { class: ['stage', ...names].join(' '), 'aria-label': 'Screen' },
    screen?.takeOver && request(heading, screen.takeOver.reason),
    box(
      'div',
      'monitor',
      h('div', { class: 'port', ref: port }, h('div', { class: 'glass', ref: glass })),
      remote && (!driven || isPanning) && h('div', { class: 'cover', ...zoom.gestures }),
      !remote && notice({ ...whyDark(heading, screen, lost), action: wake }),
    ),
    driven && tools.keyboard && h(Keyboard, { rfb: driven.rfb }),
    remote && bar,
    driven && tools.paste && h(PasteDialog, { rfb: driven.rfb, onClose: closePaste }),
  );
}
